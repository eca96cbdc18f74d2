import type { StopReason } from '@agentclientprotocol/sdk';
import type { Evidence } from '../../../core/evidence';
import { imageLabel, omittedImageLabel } from '../../../core/image';
import type { TextWithImages } from '../../../engine/agent/tool';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { startFenced } from '../../../features/scope/run/shell/fenced-command';
import type { RunningCommand } from '../../../features/scope/run/shell/running-command';
import { changeTrackerOf } from '../../../features/scope/run/tracking/change-tracker';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { within } from '../../../platform/workspace/timeout';
import { AGENT_PRESETS, type OutsideAgent } from '../schema/agents';
import { AgentSession, closeAgentSession, currentAgentSession, throwIfBudgetSpent } from './agent-session';
import { AgentFault, Connection } from './connection';
import { TurnRecorder } from './turn-recorder';

/** How often the fence checks the tree for changes. It also checks after each tool call. */
const FENCE_CHECK_MS = 5000;
/** How long the agent gets to end a cancelled turn. */
const CANCEL_MS = 5000;
/** How long the agent gets to save its session and exit after its input is closed. */
const EXIT_MS = 2000;
const NOT_FOUND = 127;

export interface OutsideTurn {
  agent: OutsideAgent;
  /** Builds the prompt, which depends on what the session has already been told. */
  promptFor(agentSession: AgentSession): Promise<TextWithImages>;
  /** Checked after each event. Once true, the turn is cancelled as soon as a tool call ends or none is running. */
  shouldYield(): boolean;
}

export type TurnEnd =
  | { kind: 'stopped'; reason: StopReason; summary: string; agentSession: AgentSession }
  | { kind: 'gave way' }
  | { kind: 'failed'; reason: string };

/**
 * Sends one prompt and waits for the turn to end. The agent's process runs as one fenced command for just that turn, so
 * it is not running during checks or questions to the owner, and each turn's sandbox has the current scope.
 */
export async function takeOutsideTurn(context: StepContext, turn: OutsideTurn, signal: AbortSignal): Promise<TurnEnd> {
  const { session } = context;
  const { mission, workspace } = session;
  const { agent } = turn;
  throwIfBudgetSpent(session);
  const setting = { agent: agent.name, permit: mission.fence.permit, mask: await context.secretLines() };
  const recorder = new TurnRecorder(context, setting, signal);
  const fenced = { by: 'development', command: agent.command, timeoutSeconds: Infinity, isPeer: true } as const;
  const running = await startFenced(context, fenced, signal);
  // Errors of the periodic check are ignored, because the next check finds the same changes.
  const look = (): Promise<void> => changeTrackerOf(session).scan();
  const looking = setInterval(() => void look().catch(() => undefined), FENCE_CHECK_MS);
  let end: TurnEnd | AgentFault;
  let agentSession: AgentSession | undefined;
  try {
    const handle = await running.handle;
    const channel = {
      say: (line: string) => workspace.writeLine(handle, line),
      hear: () => workspace.readLine(handle),
    };
    end = await converse(session, await Connection.over(channel, recorder), recorder, turn, signal).catch(faultOnly);
    await workspace.writeLine(handle);
    await within(EXIT_MS, running.result, signal);
  } finally {
    clearInterval(looking);
    agentSession = currentAgentSession(session);
    await running.stop();
  }
  const evidence = await running.result;
  for (const notice of evidence?.notices ?? []) agentSession?.notices.add(`While you worked: ${notice}`);
  if (end instanceof AgentFault) return failure(agent, end, { running, evidence, recorder });
  if (agentSession && recorder.skipped && !agentSession.hasSkipped) {
    agentSession.hasSkipped = true;
    session.record({ type: 'agent_line_skipped', agent: agent.name, line: recorder.skipped });
  }
  return end;
}

async function converse(
  session: Session,
  connection: Connection,
  recorder: TurnRecorder,
  turn: OutsideTurn,
  signal: AbortSignal,
): Promise<TurnEnd> {
  const { options } = session.mission;
  let isWanted = false;
  let deadline: NodeJS.Timeout | undefined;
  const giveWay = (canCut: boolean): void => {
    isWanted ||= turn.shouldYield();
    if (!isWanted || !canCut || recorder.isCancelled) return;
    recorder.isCancelled = true;
    connection.cancel();
    deadline = setTimeout(() => connection.close(), CANCEL_MS);
  };
  const abort = (): void => connection.close(signal.reason as Error);
  signal.addEventListener('abort', abort);
  let unsubscribe: (() => void) | undefined;
  try {
    signal.throwIfAborted();
    const agentSession = await openAgentSession(session, connection, turn.agent);
    if (turn.shouldYield()) return { kind: 'gave way' };
    recorder.agentSession = agentSession;
    const prompt = labelled(await turn.promptFor(agentSession), connection.takesImages);
    agentSession.append({ role: 'user', ...prompt });
    agentSession.nextStep();
    const stopping = connection.prompt(prompt, options.firstByteSeconds);
    unsubscribe = session.subscribe(() => giveWay(!recorder.isInCall));
    // Cancel when any call ends, even if others are open: a call to a subagent stays open through all of its calls.
    recorder.onCallEnded = () => giveWay(true);
    const reason = await stopping;
    isWanted ||= turn.shouldYield();
    recorder.end();
    return isWanted ? { kind: 'gave way' } : { kind: 'stopped', reason, summary: recorder.summary, agentSession };
  } catch (error) {
    if (recorder.isCancelled && error instanceof AgentFault) return { kind: 'gave way' };
    throw error;
  } finally {
    unsubscribe?.();
    clearTimeout(deadline);
    signal.removeEventListener('abort', abort);
    connection.close();
    recorder.end();
  }
}

/** Names each image in the prompt's text, and leaves the images out for an agent that takes none. */
function labelled({ text, images }: TextWithImages, takesImages: boolean): TextWithImages {
  const labels = images.map((image) =>
    takesImages ? imageLabel(image) : omittedImageLabel(image.name, 'this agent takes no images in a prompt'),
  );
  return { text: [text, ...labels].join('\n'), images: takesImages ? images : [] };
}

async function openAgentSession(session: Session, connection: Connection, agent: OutsideAgent): Promise<AgentSession> {
  const { mission, workRoot } = session;
  const earlier = currentAgentSession(session);
  const opening = connection.open(workRoot, earlier?.sessionId, mission.options.streamIdleSeconds);
  const { id, isResumed, program } = await opening.catch((error: unknown) => {
    throw error instanceof AgentFault ? Object.assign(error, { isAtStart: true }) : error;
  });
  if (earlier && isResumed) return earlier;
  closeAgentSession(
    session,
    earlier ? `${agent.name} could not take its session up again` : 'its work is taken up from the notes',
  );
  const agentSession = new AgentSession(session, id);
  for (const notice of earlier?.notices ?? []) agentSession.notices.add(notice);
  session.record({ type: 'agent_joined', conversation: agentSession.conversation.id, agent: agent.name, program });
  return agentSession;
}

function faultOnly(error: unknown): AgentFault {
  if (error instanceof AgentFault) return error;
  throw error;
}

/** Returns a failure that is worth retrying, and throws a UserError for one that is not. */
function failure(
  { name, command, install, login }: OutsideAgent,
  fault: AgentFault,
  { running, evidence, recorder }: { running: RunningCommand; evidence?: Evidence; recorder: TurnRecorder },
): TurnEnd {
  if (fault.kind === 'login')
    throw new UserError(`${name} ${fault.message}. Log in ${login ? `with "${login}"` : 'to it'}, and resume.`);
  const printed = oneLine(running.outputSoFar().slice(-300), 300) || recorder.skipped;
  const output = printed ? ` It printed (${running.tracked.id}): ${printed}` : '';
  if (fault.isAtStart && evidence?.exitCode === NOT_FOUND) {
    const remedy = install
      ? `Install it with "${install}"`
      : `Give --agent a command that speaks ACP, or one of ${[...AGENT_PRESETS.keys()].join(', ')}`;
    throw new UserError(`${name} cannot be started, since "${command}" was not found. ${remedy}, and resume.${output}`);
  }
  const what = `${name} ${fault.message}${fault.kind === 'gone' ? ` with exit code ${evidence?.exitCode}` : ''}`;
  if (!fault.isAtStart) return { kind: 'failed', reason: `${what} in mid-turn.${output}` };
  throw new UserError(`${what} before a session had begun. See that "${command}" speaks ACP, and resume.${output}`);
}
