import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import { bullets, section, sections, share } from '../../../engine/prompt-text';
import type { StepContext } from '../../../engine/step-context';
import { excerpt, oneLine } from '../../../lib/text';
import { draftOf } from '../../planning/model/draft';
import { writeFeatures } from '../../planning/model/files/features';
import { consult } from './consult';
import { AMENDER } from './subagents';
import type { AmendContext } from './tools/amend';

const MAX_REQUESTS = 10;

/**
 * Asks Master whether the owner's messages call for an amendment, and puts its draft to the owner. Returns why there is
 * no draft, or undefined if there is one. Master is asked once for each `occasion` and latest message.
 */
export async function draftAmendment(
  context: StepContext,
  { occasion, trouble }: { occasion: string; trouble: string },
  signal: AbortSignal,
): Promise<string | undefined> {
  const { session } = context;
  const { mission } = session;
  const upTo = mission.planning.requests.at(-1)?.seq ?? 0;
  const { contract } = mission.plan;
  let draft: ReturnType<typeof draftOf> | undefined;
  const toolContext: AmendContext = { draft: (changes) => void (draft = draftOf(mission, changes)) };
  const topic = `amend:${upTo}:${occasion}`;
  const brief = amendmentBrief(mission, trouble);
  const answer = await consult(context, { spec: AMENDER, context: toolContext, role: 'master', topic, brief }, signal);
  signal.throwIfAborted();
  // The owner may have amended the contract by hand meanwhile.
  if (draft && mission.plan.contract === contract) {
    session.record({ type: 'amendment_drafted', draft: { ...draft, upTo } });
    return undefined;
  }
  const reason = oneLine('text' in answer ? answer.text : answer.failure, 400) || 'It gave no reason.';
  session.record({ type: 'amendment_not_drafted', upTo, reason });
  return reason;
}

function amendmentBrief(mission: Mission, trouble: string): string {
  const { plan, planning, features } = mission;
  const fitted = (text: string, part: number, name: string): string =>
    excerpt(text.trim(), share(mission, part), () => `[Cut here. All of it is in ${missionFile(mission.id, name)}.]`);
  const planned = features.filter(({ id }) => plan.features.some((each) => each.id === id));
  const said = bullets(planning.requests.slice(-MAX_REQUESTS).map(({ text }) => text));
  return sections(
    section('Goal', fitted(plan.goal.text, 0.05, PLAN_FILES.goal)),
    section('The contract', fitted(plan.contract.text.replaceAll('\r\n', '\n'), 0.25, PLAN_FILES.contract)),
    section('The features', fitted(writeFeatures(planned), 0.15, PLAN_FILES.features)),
    section('What the owner has said since, oldest first', fitted(said, 0.1, 'NOTES.md')),
    section('Why you are asked', oneLine(trouble, 2000)),
  );
}
