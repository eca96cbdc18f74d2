import { displayName } from '../../../addons/acp/schema/agents';
import { modelOf, otherModels } from '../../../core/models/role-models';
import { section, sections } from '../../../engine/prompt-text';
import type { StepContext } from '../../../engine/step-context';
import { consult, type Consultation } from './consult';
import { advisorBrief, chairBrief, fit, PERSPECTIVES } from './subagent-briefs';
import { ADVISOR, CHAIR } from './subagents';

/** Advice for Development, and the models that gave it. `text` is empty if none did. */
export interface Advice {
  text: string;
  models: string[];
}

const MAX_CHARACTERS = 4000;

/** Gets one second opinion on the problem in `digest`, from a model other than Development's if there is one. */
export function askAdvisor(context: StepContext, id: string, digest: string, signal: AbortSignal): Promise<Advice> {
  const { mission } = context.session;
  const [model] = otherModels(mission, 'development');
  return askForAdvice(
    context,
    { spec: ADVISOR, topic: `advisor:${id}`, brief: advisorBrief(mission, digest), model },
    signal,
  );
}

/**
 * Gets independent analyses of the problem in `digest` in parallel. A chair merges them and shows where they differ.
 */
export async function askCommittee(
  context: StepContext,
  id: string,
  digest: string,
  signal: AbortSignal,
): Promise<Advice> {
  const { mission } = context.session;
  const analyses = await analyse(context, id, digest, signal);
  const texts = analyses.map(({ text }) => text);
  const models = [...new Set(analyses.flatMap((analysis) => analysis.models))];
  if (texts.length < 2) return { text: sections(...texts), models };
  const brief = chairBrief(mission, digest, texts);
  const merged = await askForAdvice(
    context,
    { spec: CHAIR, topic: `committee:${id}:chair`, brief, effort: 'low' },
    signal,
  );
  const joined = sections(
    'These analyses were made independently, and may disagree.',
    ...texts.map((text) => fit(mission, text, 0.06)),
  );
  return { text: merged.text || joined, models };
}

async function analyse(context: StepContext, id: string, digest: string, signal: AbortSignal): Promise<Advice[]> {
  const { mission } = context.session;
  const candidates = [...otherModels(mission, 'development'), modelOf(mission, 'development')];
  const members = PERSPECTIVES.map(async (perspective, index) => {
    const topic = `committee:${id}:${index + 1}`;
    const brief = advisorBrief(mission, digest, perspective);
    const model = candidates[index % candidates.length];
    const { text, models } = await askForAdvice(context, { spec: ADVISOR, topic, brief, model }, signal);
    return { text: section(`Analysis of ${perspective.name}`, text), models };
  });
  // Wait for all members first, so that none is still running when another's error ends the step.
  await Promise.allSettled(members);
  return (await Promise.all(members)).filter(({ text }) => text);
}

/** Runs a subagent on Master's behalf, and returns its plain reply as advice. */
async function askForAdvice(
  context: StepContext,
  consultation: Omit<Consultation<unknown>, 'role' | 'context'>,
  signal: AbortSignal,
): Promise<Advice> {
  const { mission } = context.session;
  const answer = await consult(context, { ...consultation, role: 'master', context: {} }, signal);
  if ('failure' in answer || !answer.text) return { text: '', models: [] };
  const model = consultation.model ?? modelOf(mission, 'master');
  return { text: fit(mission, answer.text, 0.12, MAX_CHARACTERS), models: model ? [displayName(model)] : [] };
}
