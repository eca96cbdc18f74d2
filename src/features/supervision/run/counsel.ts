import { modelOf } from '../../../core/models/role-models';
import type { StepContext } from '../../../engine/step-context';
import { consult, type Consultation } from './consult';
import { fit } from './subagent-briefs';

/** Advice for Development, and the models that gave it. `text` is empty if none did. */
export interface Advice {
  text: string;
  models: string[];
}

const MAX_CHARACTERS = 4000;

/** Runs a subagent on Master's behalf, and returns its plain reply as advice. */
export async function askForAdvice(
  context: StepContext,
  consultation: Omit<Consultation<unknown>, 'role' | 'context'>,
  signal: AbortSignal,
): Promise<Advice> {
  const { mission } = context.session;
  const answer = await consult(context, { ...consultation, role: 'master', context: {} }, signal);
  if ('failure' in answer || !answer.text) return { text: '', models: [] };
  const model = consultation.model ?? modelOf(mission, 'master');
  return { text: fit(mission, answer.text, 0.12, MAX_CHARACTERS), models: model ? [model] : [] };
}
