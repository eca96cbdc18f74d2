import type { ToolResult } from '../../agent/tool';
import { isLong } from '../../agent/window';
import type { SliceOutcome } from '../../domain/events';
import type { Failure } from '../../domain/evidence';
import { standingsIn } from '../../domain/fence';
import { featureById, openConversation, openSlice, type Slice, sure, windowOf } from '../../domain/mission';
import type { Feature } from '../../domain/plan';
import { Refusal } from '../../domain/refusal';
import { oneLine, someOf } from '../../domain/text';
import { failureOf, outcomeOf, ownTrials } from '../../domain/validation';
import { missionNotes, sections } from '../../roles/background';
import { DEVELOPMENT } from '../../roles/roles';
import { describeFailures, earlierWork, sliceBrief } from '../../roles/slice-brief';
import { outputOf } from '../../store/evidence-files';
import { agentCommands } from '../fence/agent-command';
import { fencedFiles } from '../fence/fenced-file';
import { takeTurn } from '../role-turn';
import { deskFor, type Run } from '../run';
import { closeSlice, DEVELOPMENT_TOPIC, tidySnapshots } from '../slice-end';
import { tryOut } from '../trial';

/** How often a handoff with failing checks goes straight back. After that, the milestone's validation takes it up. */
const MAX_REFUSALS = 3;

/** Development works on one feature until it hands off. */
export async function slice(run: Run, featureId: string, signal: AbortSignal): Promise<void> {
  const { mission } = run.session;
  const feature = featureById(mission, featureId);
  const open = openSlice(mission) ?? (await begin(run, feature));
  const base = deskFor(run, 'development');
  await takeTurn(
    run,
    {
      spec: DEVELOPMENT,
      topic: DEVELOPMENT_TOPIC,
      desk: {
        ...base,
        ...fencedFiles(run.session, signal),
        runCommand: agentCommands(run, 'development'),
        askForException: (paths, reason) => askForException(run, paths, reason),
        handOff: (summary, status) =>
          status === 'blocked'
            ? finish(run, open, 'blocked', summary, [])
            : handOff(run, open, feature, summary, signal),
      },
      briefs: [
        { key: 'earlier', text: () => sections(missionNotes(mission), earlierWork(mission)) },
        { key: open.id, text: () => sliceBrief(mission, open, feature, (id) => base.outputOf(id)) },
      ],
    },
    signal,
  );
}

async function begin({ session }: Run, feature: Feature): Promise<Slice> {
  const { mission, workspace } = session;
  const conversation = openConversation(mission, DEVELOPMENT_TOPIC);
  const isFix = mission.fixes.has(feature.id);
  if (conversation && (isFix || isLong(conversation.tokens, windowOf(mission)))) {
    const reason = isFix ? 'a fix starts fresh' : 'it had grown long';
    session.record({
      type: 'conversation_closed',
      id: conversation.id,
      role: 'development',
      cause: 'boundary',
      reason,
    });
  }
  const snapshot = await workspace.snapshot();
  session.record({ type: 'slice_started', id: `S${mission.slices.length + 1}`, feature: feature.id, snapshot });
  await tidySnapshots(session);
  return sure(openSlice(mission), 'open slice');
}

async function handOff(
  run: Run,
  open: Slice,
  feature: Feature,
  summary: string,
  signal: AbortSignal,
): Promise<ToolResult> {
  const { session } = run;
  const { mission } = session;
  const failures: Failure[] = [];
  for (const trial of ownTrials(mission, feature)) {
    const evidence = await tryOut(run, trial, signal);
    if (outcomeOf(mission, trial, evidence) === 'failed') failures.push(failureOf(mission, trial, evidence));
  }
  if (failures.length === 0) return finish(run, open, 'done', summary, []);
  if (open.refusals.length >= MAX_REFUSALS) return finish(run, open, 'failing', summary, failures);
  session.record({ type: 'handoff_refused', slice: open.id, summary, failures });
  return sections(
    `The handoff is refused (${open.refusals.length} of ${MAX_REFUSALS}), because its checks fail.`,
    describeFailures(mission, failures, (id) => outputOf(session.store, id)),
    `Files that you have changed for this assignment: ${someOf([...open.touched], 20) || 'none yet'}.`,
    `The assignment is still: ${oneLine(feature.description, 300)}`,
    'Find the cause and fix it. Another handoff without a change will fail in the same way.',
  );
}

/** The slice stays open, and goes on with the owner's answer. */
async function askForException({ session }: Run, written: string[], text: string): Promise<ToolResult> {
  const standingOf = standingsIn(session.mission);
  const resolved = await Promise.all(written.map((path) => session.workspace.resolve(path)));
  const reserved = resolved.find((path) => path === '' || standingOf(path) === 'reserved');
  if (reserved !== undefined) throw new Refusal(`No exception can be made for ${reserved || 'the whole repository'}.`);
  const paths = [...new Set(resolved)].filter((path) => standingOf(path) !== 'allowed');
  if (paths.length === 0) throw new Refusal('The scope allows those paths already, so go on.');
  session.record({ type: 'exception_requested', paths, text });
  return { finished: 'The request is with the owner. The answer comes as a message.' };
}

async function finish(
  { session }: Run,
  open: Slice,
  outcome: Exclude<SliceOutcome, 'cut'>,
  summary: string,
  failures: Failure[],
): Promise<ToolResult> {
  await closeSlice(session, open, { outcome, summary, failures });
  const finished = {
    done: 'The handoff is accepted.',
    failing: 'The checks still fail. The assignment is closed as failing.',
    blocked: 'The assignment is closed as blocked, and the owner is told why.',
  }[outcome];
  return { finished };
}
