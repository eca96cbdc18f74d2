import { modelOf, otherModels } from '../../../core/models/role-models';
import { section, sections } from '../../../engine/prompt-text';
import type { StepContext } from '../../../engine/step-context';
import { type Counsel, counsel } from './counsel';
import { advisorBrief, chairBrief, fit, LENSES } from './subagent-briefs';
import { ADVISOR, CHAIR } from './subagents';

/** Independent analyses of the trouble in `digest`, side by side, merged by a chair who shows where they differ. */
export async function askCommittee(
  context: StepContext,
  id: string,
  digest: string,
  signal: AbortSignal,
): Promise<Counsel> {
  const { mission } = context.session;
  const analyses = await analyse(context, id, digest, signal);
  const texts = analyses.map(({ text }) => text);
  const models = [...new Set(analyses.flatMap((analysis) => analysis.models))];
  if (texts.length < 2) return { text: sections(...texts), models };
  const brief = chairBrief(mission, digest, texts);
  const merged = await counsel(context, { spec: CHAIR, topic: `committee:${id}:chair`, brief, effort: 'low' }, signal);
  const joined = sections(
    'These analyses were made independently, and may disagree.',
    ...texts.map((text) => fit(mission, text, 0.06)),
  );
  return { text: merged.text || joined, models };
}

async function analyse(context: StepContext, id: string, digest: string, signal: AbortSignal): Promise<Counsel[]> {
  const { mission } = context.session;
  const seats = [...otherModels(mission, 'development'), modelOf(mission, 'development')];
  const members = LENSES.map(async (lens, seat) => {
    const topic = `committee:${id}:${seat + 1}`;
    const brief = advisorBrief(mission, digest, lens);
    const model = seats[seat % seats.length];
    const { text, models } = await counsel(context, { spec: ADVISOR, topic, brief, model }, signal);
    return { text: section(`Analysis of ${lens.name}`, text), models };
  });
  // None may still be writing when another's error ends the step.
  await Promise.allSettled(members);
  return (await Promise.all(members)).filter(({ text }) => text);
}
