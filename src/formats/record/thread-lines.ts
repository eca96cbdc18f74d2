import { ROLE_NAMES } from '../../domain/conversation';
import type { Event, EventOf } from '../../domain/events';
import { type Mission, standingSlices } from '../../domain/mission';
import { oneLine, plural, someOf } from '../../domain/text';
import { isForModels, nameOfArrival } from '../../domain/threads/arrival';
import { type Reproduction, reproductionOf } from '../../domain/threads/reproduction';
import type { Merge, Received } from '../../domain/threads/state';
import { isTestPath } from '../guards/paths';
import { type EventLine, line } from './line';

const MAX_LISTED = 50;

export function threads(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'event_arrived':
      return arrivalLine(event);
    case 'event_handed_back':
      return line(ROLE_NAMES[event.role], `Handed ${event.id} back to the router: ${event.reason}`);
    case 'overlap_noticed':
      return line('Router', `Mission ${event.mission} may change the same files: ${someOf(event.paths, 5)}`);
    case 'branch_merged':
      return line('Runner', describeMerge(event), event.conflicts.length > 0 ? 'bad' : 'plain');
    case 'proof_committed':
      return line('Runner', `Committed the proven tree to the mission's branch, as ${short(event.commit)}`);
    case 'branch_pushed':
      return line('Runner', `Pushed ${event.branch} to ${event.remote}, at ${short(event.commit)}`, 'good');
    case 'mission_discarded':
      return line('Runner', `Discarded the mission's worktree: ${event.reason}`);
    default:
      return undefined;
  }
}

function arrivalLine({ arrival, refusal }: EventOf<'event_arrived'>): EventLine {
  const { id, kind, isRequest, needsWork, summary } = arrival;
  const opening = `Delivered ${id}, ${nameOfArrival(arrival)}`;
  if (!isForModels(arrival)) return line('Router', `${opening}. It needs no work`);
  if (refusal !== undefined) return line('Router', `${opening}, which is not taken up. ${refusal}`, 'bad');
  if (kind === 'ci') return line('Router', opening, needsWork ? 'bad' : 'plain');
  return line('Router', `${opening}, as ${isRequest ? 'a request' : 'quoted data'}: ${oneLine(summary, 200)}`);
}

export function describeMerge({ branch, commit, conflicts }: Pick<Merge, 'branch' | 'commit' | 'conflicts'>): string {
  const paths = conflicts.map(({ path }) => path);
  const outcome = paths.length > 0 ? `${plural(paths.length, 'conflict')}: ${someOf(paths, 10)}` : 'no conflict';
  return `Brought in ${branch} at ${short(commit)}, with ${outcome}`;
}

export function reproductionIn(mission: Mission): Reproduction | undefined {
  return reproductionOf(mission, isTestPath);
}

/** Where the mission came from, and what became of its branch. The text is not escaped. */
export function branchFacts(mission: Mission): string[] {
  const { origin, merges, overlaps, pushed, discarded, reopenings } = mission;
  return [
    origin && `Started from ${origin.thread}, on the branch ${origin.branch}, for ${origin.target}.`,
    origin?.isAhead && `Nobody asked for it: it acts on a hint. ${describeReproduction(mission)}`.trim(),
    reopenings > 0 && `Reopened ${plural(reopenings, 'time')} by outside events, of at most ${origin?.maxReopenings}.`,
    ...merges.slice(-5).map((merge) => `${describeMerge(merge)}.`),
    ...[...overlaps].map(([id, paths]) => `Mission ${id} may change the same files: ${someOf(paths, 5)}.`),
    pushed && `Pushed to ${pushed.remote} at ${short(pushed.commit)}.`,
    discarded !== undefined && `Its worktree is discarded: ${discarded}`,
  ].filter((fact) => typeof fact === 'string');
}

/** What the owner can do with a routed mission that is done. */
export function branchMove({ origin, proof, committed, pushed }: Mission): string | undefined {
  const isCommitted = committed !== undefined && committed.snapshot === proof?.snapshot;
  if (isCommitted && (pushed?.commit === committed.commit || !origin?.remote)) return undefined;
  return origin?.remote
    ? '`longhaul push` sends the result to its branch.'
    : '`longhaul commit` puts the result on its branch.';
}

function describeReproduction(mission: Mission): string {
  const found = reproductionIn(mission);
  if (!found) return mission.proof ? 'No check showed the fault.' : '';
  return `The fault was reproduced: ${found.trial.subject} failed before the code was changed (${found.failed}), and passes now (${found.passed}).`;
}

/** What became of each outside event. None of their text is repeated, since a report may be shown more widely than they were. */
export function arrivalFacts(mission: Mission, latest = MAX_LISTED): string[] {
  const arrivals = mission.arrivals.filter((each) => each.isOpening || isForModels(each));
  return [
    ...(arrivals.length > latest ? [`${plural(arrivals.length - latest, 'earlier event')}.`] : []),
    ...arrivals.slice(-latest).map((each) => `${each.id}, ${nameOfArrival(each)}: ${fateOf(mission, each)}`),
  ];
}

function fateOf(mission: Mission, { isOpening, isRequest, state, reason, feature }: Received): string {
  if (isOpening) return 'the mission started from it.';
  if (state === 'handed_back') return `handed back. ${reason}`;
  if (state === 'refused') return `not taken up. ${reason}`;
  const slices = standingSlices(mission).filter((slice) => slice.feature === feature);
  const changed = new Set(slices.flatMap(({ handoff }) => handoff.changes.map(({ path }) => path)));
  const said = oneLine(slices.at(-1)?.handoff.summary ?? '', 300);
  if (slices.length > 0)
    return `${feature} changed ${changed.size > 0 ? plural(changed.size, 'file') : 'nothing'}. Development said: ${said}`;
  if (feature) return `taken up by ${feature}.`;
  if (state === 'read') return isRequest ? 'read.' : 'read, as quoted data.';
  return mission.proof || mission.halt?.status === 'stopped' ? 'unread when the mission ended.' : 'not read yet.';
}

function short(commit: string): string {
  return commit.slice(0, 12);
}
