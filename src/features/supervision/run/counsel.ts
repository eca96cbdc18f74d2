import { modelOf } from '../../../core/models/role-models';
import { fit } from './subagent-briefs';
import type { Run } from '../../../engine/step-context';
import { type Consultation, consult } from './consult';

/** Words for Development, and the models that gave them. `text` is empty when nobody gave any. */
export interface Counsel {
  text: string;
  models: string[];
}

const MAX_CHARACTERS = 4000;

/** One helper's plain reply, on Master's account. */
export async function counsel(
  run: Run,
  consultation: Omit<Consultation<unknown>, 'role' | 'desk'>,
  signal: AbortSignal,
): Promise<Counsel> {
  const { mission } = run.session;
  const answer = await consult(run, { ...consultation, role: 'master', desk: {} }, signal);
  if ('failure' in answer || !answer.text) return { text: '', models: [] };
  const model = consultation.model ?? modelOf(mission, 'master');
  return { text: fit(mission, answer.text, 0.12, MAX_CHARACTERS), models: model ? [model] : [] };
}
