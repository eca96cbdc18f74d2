import type { ToolResult } from '../../agent/tool';
import { isLong } from '../../agent/window';
import type { SliceOutcome } from '../../domain/events';
import type { Failure } from '../../domain/evidence';
import { openConversation, openSlice, type Slice, sure, windowOf } from '../../domain/mission';
import type { Feature } from '../../domain/plan';
import { failureOf, outcomeOf, ownTrials } from '../../domain/validation';
import { missionNotes, sections } from '../../roles/background';
import { DEVELOPMENT } from '../../roles/roles';
import { describeFailures, earlierWork, sliceBrief } from '../../roles/slice-brief';
import { outputOf } from '../../store/evidence-files';
import { runFenced } from '../fenced-command';
import { fencedFiles } from '../fenced-file';
import { takeTurn } from '../role-turn';
import { deskFor, type Run } from '../run';
import { tryOut } from '../trial';

/** How often a handoff with failing checks goes straight back. After that, the milestone's validation takes it up. */
const MAX_REFUSALS = 3;
const TOPIC = 'development';

/** Development works on one feature until it hands off. */
export async function slice(run: Run, featureId: string, signal: AbortSignal): Promise<void> {
  const { mission } = run.session;
  const feature = sure(
    mission.features.find(({ id }) => id === featureId),
    `feature "${featureId}"`,
  );
  const open = openSlice(mission) ?? (await begin(run, feature));
  const base = deskFor(run, 'development');
  await takeTurn(
    run,
    {
      spec: DEVELOPMENT,
      topic: TOPIC,
      desk: {
        ...base,
        changeFile: fencedFiles(run),
        runCommand: (command, timeoutSeconds) => runFenced(run, { by: 'development', command, timeoutSeconds }, signal),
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
  const conversation = openConversation(mission, TOPIC);
  const isFix = mission.fixes.has(feature.id);
  if (conversation && (isFix || isLong(conversation.tokens, windowOf(mission)))) {
    const reason = isFix ? 'a fix starts fresh' : 'it had grown long';
    session.record({ type: 'conversation_closed', id: conversation.id, cause: 'boundary', reason });
  }
  const snapshot = await workspace.snapshot();
  session.record({ type: 'slice_started', id: `S${mission.slices.length + 1}`, feature: feature.id, snapshot });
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
    if (outcomeOf(mission, trial, evidence) === 'failed') failures.push(failureOf(trial, evidence));
  }
  if (failures.length === 0) return finish(run, open, 'done', summary, []);
  if (open.refusals.length >= MAX_REFUSALS) return finish(run, open, 'failing', summary, failures);
  session.record({ type: 'handoff_refused', slice: open.id, summary, failures });
  return sections(
    `The handoff is refused (${open.refusals.length} of ${MAX_REFUSALS}), because its checks fail.`,
    describeFailures(mission, failures, (id) => outputOf(session.store, id)),
    open.touched.size === 0 && 'You have not changed any file for this assignment yet.',
    'Find the cause and fix it, then call handoff again.',
  );
}

/** What changed is taken from the snapshots, less whatever the owner did meanwhile. */
async function finish(
  { session }: Run,
  open: Slice,
  outcome: SliceOutcome,
  summary: string,
  failures: Failure[],
): Promise<ToolResult> {
  const snapshot = await session.workspace.snapshot();
  const changes = (await session.workspace.changes(open.before, snapshot)).filter(({ path }) => open.touched.has(path));
  session.record({ type: 'slice_finished', slice: open.id, outcome, summary, snapshot, changes, failures });
  const finished = {
    done: 'The handoff is accepted.',
    failing: 'The checks still fail. The assignment is closed as failing.',
    blocked: 'The assignment is closed as blocked, and the owner is told why.',
  }[outcome];
  return { finished };
}
