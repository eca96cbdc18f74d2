import { activeSlices, type Mission } from '../../../core/mission';
import { hasEnded } from '../../../core/status';
import { oneLine, plural, someOf } from '../../../lib/text';
import { isForModels, nameOfArrival } from '../model/arrival';
import { reproductionOf } from '../model/reproduction';
import type { Merge, Received } from '../schema/state';

const MAX_LISTED = 50;

/** Describes where the mission came from and what happened to its branch. The text is not escaped. */
export function branchFacts(mission: Mission): string[] {
  const { origin, merges, overlaps, pushed, discarded, reopenings } = mission.threads;
  return [
    origin && `Started from ${origin.thread}, on the branch ${origin.branch}, for ${origin.target}.`,
    origin?.isAhead && `Nobody asked for it: it acts on a hint. ${describeReproduction(mission)}`.trim(),
    reopenings > 0 && `Reopened ${plural(reopenings, 'time')} by outside events, of at most ${origin?.maxReopenings}.`,
    ...merges.slice(-5).map((merge) => `${describeMerge(merge)}.`),
    ...[...overlaps].map(([id, paths]) => `Mission ${id} may change the same files: ${someOf(paths, 5)}.`),
    pushed && `Pushed to ${pushed.remote} at ${shortCommit(pushed.commit)}.`,
    discarded !== undefined && `Its worktree is discarded: ${discarded}`,
  ].filter((fact) => typeof fact === 'string');
}

/** Suggests the owner's next command for a finished routed mission, if there is one. */
export function nextBranchCommand({ proof, threads: { origin, committed, pushed } }: Mission): string | undefined {
  const isCommitted = committed !== undefined && committed.snapshot === proof?.snapshot;
  if (isCommitted && (pushed?.commit === committed.commit || !origin?.remote)) return undefined;
  return origin?.remote
    ? '`longhaul push` sends the result to its branch.'
    : '`longhaul commit` puts the result on its branch.';
}

export function describeMerge({ branch, commit, conflicts }: Pick<Merge, 'branch' | 'commit' | 'conflicts'>): string {
  const paths = conflicts.map(({ path }) => path);
  const outcome = paths.length > 0 ? `${plural(paths.length, 'conflict')}: ${someOf(paths, 10)}` : 'no conflict';
  return `Brought in ${branch} at ${shortCommit(commit)}, with ${outcome}`;
}

function describeReproduction(mission: Mission): string {
  const found = reproductionOf(mission);
  if (!found) return mission.proof ? 'No check showed the fault.' : '';
  return `The fault was reproduced: ${found.trial.subject} failed before the code was changed (${found.failed}), and passes now (${found.passed}).`;
}

/**
 * Describes the outcome of each outside event. Their text is left out: a report may have a wider audience than they
 * had.
 */
export function arrivalFacts(mission: Mission, latest = MAX_LISTED): string[] {
  const arrivals = mission.threads.arrivals.filter((each) => each.isOpening || isForModels(each));
  return [
    ...(arrivals.length > latest ? [`${plural(arrivals.length - latest, 'earlier event')}.`] : []),
    ...arrivals.slice(-latest).map((each) => `${each.id}, ${nameOfArrival(each)}: ${describeOutcome(mission, each)}`),
  ];
}

function describeOutcome(mission: Mission, { isOpening, isRequest, state, reason, feature }: Received): string {
  if (isOpening) return 'the mission started from it.';
  if (state === 'handed_back') return `handed back. ${reason}`;
  if (state === 'refused') return `not taken up. ${reason}`;
  const slices = activeSlices(mission).filter((slice) => slice.feature === feature);
  const changed = new Set(slices.flatMap(({ handoff }) => handoff.changes.map(({ path }) => path)));
  const said = oneLine(slices.at(-1)?.handoff.summary ?? '', 300);
  if (slices.length > 0)
    return `${feature} changed ${changed.size > 0 ? plural(changed.size, 'file') : 'nothing'}. Development said: ${said}`;
  if (feature) return `taken up by ${feature}.`;
  if (state === 'read') return isRequest ? 'read.' : 'read, as quoted data.';
  return hasEnded(mission) ? 'unread when the mission ended.' : 'not read yet.';
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 12);
}
