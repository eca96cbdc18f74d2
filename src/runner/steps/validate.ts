import type { Failure } from '../../domain/evidence';
import { openStrays, strayFailure } from '../../domain/fence';
import { openValidation, sure, type Validation } from '../../domain/mission';
import { secretsOf } from '../../domain/scope';
import type { FileChange, Snapshot } from '../../domain/snapshot';
import { failuresOf, needsReview, resultOf, trialsOf } from '../../domain/validation';
import { share } from '../../roles/background';
import { reviewBrief } from '../../roles/review-brief';
import { ACCEPTANCE } from '../../roles/roles';
import { agentCommands } from '../fence/agent-command';
import { fencedSnapshot, revertedStrays, strikeOff } from '../fence/strays';
import { takeTurn } from '../role-turn';
import { deskFor, type Run } from '../run';
import type { Session } from '../session';
import { tryOut } from '../trial';

/**
 * Validates a milestone or, with null, runs the gate: the commands and checks, then the review. It leaves the
 * validation open when the reviewer gave no verdict.
 */
export async function validate(run: Run, milestone: string | null, signal: AbortSignal): Promise<void> {
  const { session } = run;
  // A formatter in the build settles after one pass, so a gate whose tree moved under it gets a second.
  for (const attempt of ['first', 'last']) {
    const startedAt = session.host.now();
    const validation = await begin(session, milestone);
    await runTrials(run, validation, signal);
    if (needsReview(session.mission, validation)) await review(run, validation, signal);
    if (needsReview(session.mission, validation)) return;
    const now = await session.workspace.snapshot();
    const changedSince = (await session.workspace.changes(validation.snapshot, now)).map(({ path }) => path);
    const unstable = milestone === null ? changedSince.filter((path) => isMissionsOwn(session, path, startedAt)) : [];
    if (unstable.length > 0 && attempt === 'first') continue;
    const failures = [
      ...failuresOf(session.mission, validation),
      ...unstable.map(unstableFailure),
      ...(milestone === null ? await strayFailures(session) : []),
    ];
    const changes = await missionChanges(session, undefined, validation.snapshot);
    signal.throwIfAborted();
    return session.record({ type: 'validation_finished', milestone, failures, changes, changedSince });
  }
}

/** One that was under way goes on if its tree is still the present one. */
async function begin(session: Session, milestone: string | null): Promise<Validation> {
  const { mission, workspace } = session;
  const snapshot = await workspace.snapshot();
  const open = openValidation(mission);
  if (open?.milestone === milestone && open.snapshot === snapshot) return open;
  session.record({ type: 'validation_started', id: `V${mission.validations.length + 1}`, milestone, snapshot });
  return sure(openValidation(mission), 'open validation');
}

async function runTrials(run: Run, validation: Validation, signal: AbortSignal): Promise<void> {
  for (const trial of trialsOf(run.session.mission, validation.milestone)) {
    if (resultOf(validation, trial)) continue;
    const { id } = await tryOut(run, trial, signal);
    run.session.record({ type: 'trial_decided', trial, evidence: id });
  }
}

function review(run: Run, validation: Validation, signal: AbortSignal): Promise<void> {
  return takeTurn(
    run,
    {
      spec: ACCEPTANCE,
      topic: validation.id,
      desk: {
        ...deskFor(run, 'acceptance'),
        runCommand: agentCommands(run, 'acceptance'),
      },
      briefs: [{ key: 'review', text: () => briefFor(run.session, validation) }],
    },
    signal,
  );
}

/** A milestone's review sees what changed since the last seal, and the gate's sees everything. */
async function briefFor(session: Session, validation: Validation): Promise<string> {
  const { mission, workspace } = session;
  const lastSeal = mission.validations.findLast(({ end }) => end?.failures.length === 0);
  const from = (validation.milestone !== null && lastSeal ? lastSeal : sure(mission.baseline, 'baseline')).snapshot;
  const changes = await missionChanges(session, from, validation.snapshot);
  const isSecret = secretsOf(mission.options.secrets);
  const paths = changes.map(({ path }) => path).filter((path) => !isSecret(path));
  const diff =
    paths.length > 0 ? await workspace.diff(from, validation.snapshot, { paths, maxBytes: share(mission, 0.25) }) : '';
  return reviewBrief(mission, validation, changes, diff);
}

/** What Development changed between two trees. The first defaults to the mission's starting tree. */
async function missionChanges(
  { mission, workspace }: Session,
  from: Snapshot | undefined,
  to: Snapshot,
): Promise<FileChange[]> {
  const changes = await workspace.changes(from ?? sure(mission.baseline, 'baseline').snapshot, to);
  return changes.filter(({ path }) => mission.touched.has(path));
}

function isMissionsOwn({ mission, authorship }: Session, path: string, since: number): boolean {
  return mission.touched.has(path) && !authorship.isInUse(path, since);
}

function unstableFailure(path: string): Failure {
  const text = 'changes each time the checks run, so they prove nothing about it. Stop that, or have git ignore it';
  return { kind: 'unstable', subject: path, text, evidence: [] };
}

/** A stray that is found to be as it was again is struck off. */
async function strayFailures(session: Session): Promise<Failure[]> {
  const strays = openStrays(session.mission);
  if (strays.length > 0) strikeOff(session, await revertedStrays(session, strays, await fencedSnapshot(session)));
  return openStrays(session.mission).map(strayFailure);
}
