import { assertDefined, type Mission } from '../../../core/mission';
import { outsideAgent } from '../../../core/models/role-models';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Ending } from '../../../engine/agent/loop';
import type { TextWithImages } from '../../../engine/agent/tool';
import { sections } from '../../../engine/prompt-text';
import { leadingMessages, type TurnRequest } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { recap } from '../../../features/context/run/recap';
import { handoffContext } from '../../../features/development/run/handoff';
import type { Developer } from '../../../features/development/run/slice-step';
import { ownersEditsMessage } from '../../../features/scope/run/edits/owners-edits-message';
import type { Permit } from '../../../features/scope/schema/fence/state';
import { recoveryMessagesFor } from '../../../features/supervision/run/recovery-messages';
import { ModelError } from '../../../platform/models/model';
import { outputOf } from '../../../platform/store/evidence-files';
import { type AgentSession, closeAgentSession, currentAgentSession } from './agent-session';
import { describePermit, GO_ON, OUTSIDE_PROMPT, outsideBrief } from './outside-brief';
import { takeOutsideTurn } from './turn';

/** How many turns may end in a crash, an error or a timeout before the mission pauses. */
const MAX_FAILURES = 2;
/** How many times the agent is reprompted with the fence's notices before the end of its turn counts as a handoff. */
const MAX_NOTICE_ROUNDS = 5;

/** Has an outside agent work on the open slice until its handoff is accepted, or something else must happen first. */
async function workOutside(context: StepContext, request: TurnRequest, signal: AbortSignal): Promise<Ending> {
  const { session } = context;
  const { mission } = session;
  const agent = assertDefined(outsideAgent(mission), 'outside agent');
  let [failures, returns] = [0, 0];
  for (;;) {
    await session.files.syncNotes();
    const { permit } = mission.fence;
    const heard = interruptionKey(mission);
    const shouldYield = (): boolean =>
      mission.patrol.watches.development.stall !== undefined ||
      interruptionKey(mission) !== heard ||
      !!request.shouldYield?.();
    if (shouldYield()) return { kind: 'finished' };
    const promptFor = (agentSession: AgentSession): Promise<TextWithImages> =>
      promptOf(context, request, agentSession, permit);
    const end = await takeOutsideTurn(context, { agent, promptFor, shouldYield }, signal);
    signal.throwIfAborted();
    if (end.kind === 'gave way') return { kind: 'finished' };
    if (end.kind === 'failed') {
      if (++failures >= MAX_FAILURES) throw new ModelError('unavailable', end.reason);
      closeAgentSession(session, end.reason);
    } else if (end.reason === 'max_tokens') return { kind: 'full', reason: `${agent.name} ran out of tokens` };
    else if (end.agentSession.notices.size > 0 && returns++ < MAX_NOTICE_ROUNDS) continue;
    else if (end.reason !== 'end_turn') return { kind: 'stuck', reason: `it broke its turn off (${end.reason})` };
    else {
      const answer = await handoffContext(context).handOff(end.summary || 'It gave no summary.', 'done', signal);
      if (typeof answer !== 'string') return { kind: 'finished' };
      currentAgentSession(session)?.notices.add(answer);
    }
  }
}

/** Returns a value that changes with each owner's instruction and each recovery action. Both interrupt a turn. */
function interruptionKey({ instructions, patrol: { recoveries } }: Mission): string {
  return `${instructions.at(-1)?.seq} ${recoveries.findLast(({ role }) => role === 'development')?.seq}`;
}

/** Builds a prompt from the messages that Longhaul's own Development would get now, less those already sent. */
async function promptOf(
  context: StepContext,
  request: TurnRequest,
  agentSession: AgentSession,
  permit: Permit | undefined,
): Promise<TextWithImages> {
  const { mission, store } = context.session;
  const all: PendingMessage[] = [
    { key: 'prompt', text: () => OUTSIDE_PROMPT.trim() },
    ...leadingMessages(context, 'development'),
    ...recap(mission, (id) => outputOf(store, id)),
    ownersEditsMessage(context.session),
    ...request.briefs,
    ...(request.lateMessages?.() ?? []),
    ...recoveryMessagesFor(mission, 'development'),
  ];
  const pendingMessages = all.filter(({ key }) => !agentSession.told.has(key));
  const texts = await Promise.all(pendingMessages.map(async (each) => each.text()));
  const images = (await Promise.all(pendingMessages.map(async (each) => each.images?.() ?? []))).flat();
  const notices = [...agentSession.notices];
  agentSession.notices.clear();
  for (const { key } of pendingMessages) agentSession.told.add(key);
  for (const each of all) each.onTold?.();
  const isBriefed = request.briefs.some((brief) => pendingMessages.includes(brief));
  return { text: sections(...texts, ...notices, permit && describePermit(permit), !isBriefed && GO_ON), images };
}

export const OUTSIDE_DEVELOPER: Developer = { talk: workOutside, brief: outsideBrief };
