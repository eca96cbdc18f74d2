import { modelOf } from '../../../core/models/role-models';
import type { StepContext } from '../../../engine/step-context';
import { consult, type Consultation } from './consult';
import { fit } from './subagent-briefs';

/** Words for Development, and the models that gave them. `text` is empty when nobody gave any. */
export interface Counsel {
  text: string;
  models: string[];
}

const MAX_CHARACTERS = 4000;

/** One helper's plain reply, on Master's account. */
export async function counsel(
  context: StepContext,
  consultation: Omit<Consultation<unknown>, 'role' | 'context'>,
  signal: AbortSignal,
): Promise<Counsel> {
  const { mission } = context.session;
  const answer = await consult(context, { ...consultation, role: 'master', context: {} }, signal);
  if ('failure' in answer || !answer.text) return { text: '', models: [] };
  const model = consultation.model ?? modelOf(mission, 'master');
  return { text: fit(mission, answer.text, 0.12, MAX_CHARACTERS), models: model ? [model] : [] };
}
