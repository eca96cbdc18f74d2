import type { Role } from '../../../../core/conversation';
import type { EventOf } from '../../../../core/events';
import type { Evidence } from '../../../../core/evidence';
import { hasScratchName } from '../../../../core/scratch';
import { oneLine, someOf } from '../../../../lib/text';
import type { Stall } from '../../schema/patrol/events';
import type { Watch } from '../../schema/patrol/state';
import { countFailure, essenceOf, hasFailed, mayChangeSurroundings } from './failures';

/** The third of a kind is a stall. A command that passes may be run for reassurance more often. */
const TIMES = 3;
const PASSING_TIMES = 5;
const RECENT_CALLS = 30;
/** How many calls without progress arouse suspicion. Planning and reviewing are mostly reading. */
export const IDLE_CALLS: Record<Role, number> = { development: 40, master: 80, acceptance: 80 };
/** How many more calls are left to Master's judgement, which code does not wait for. */
const GRACE_CALLS = 10;
/** How many calls may pass with no other progress than facts. */
const STUDY_CALLS = 300;

const LOG = /\.(log|out|err|tmp)$|(^|\/)(tmp|logs|coverage)\//;
const POLL = /\b(sleep|curl|wget|nc|tail)\b/;

/** A call that did something is progress the first time. Made again, it only returns to where the work has been. */
export function watchCall(
  watch: Watch,
  { at, role, call: made, result, about, error }: EventOf<'tool_finished'>,
): void {
  const { effect, command } = watch;
  watch.effect = watch.command = undefined;
  // It has shown a stall already, and must not cost a second rung.
  if (command?.outcome === 'stall') return;
  const call = command?.key ?? made;
  const overwrites = countOverwrites(watch, about, error === undefined);
  if (overwrites >= TIMES)
    raise(watch, 'undoing', `it replaced its own work ${overwrites} times, and did nothing in between: ${about}`);
  if (error !== undefined || effect === 'breach') {
    const count = (watch.mistakes.get(made) ?? 0) + 1;
    watch.mistakes.set(made, count);
    if (count >= TIMES)
      raise(
        watch,
        'mistake',
        `it made the same mistake ${count} times (${about}: ${error ?? 'its changes were undone'})`,
      );
  } else if ((effect === 'files' || effect === 'gain') && overwrites === 0 && progress(watch, call, at)) return;
  else if (!about.startsWith('note') && isNew(watch, call + result)) watch.hasLearnt = true;

  const changedFiles = effect === 'files' && error === undefined;
  const key = changedFiles ? call : call + result;
  if (command?.outcome !== 'waiting') {
    watch.recent = [...watch.recent.slice(1 - RECENT_CALLS), { key, about, changedFiles }];
    findRepetition(watch, key, command?.outcome === 'passed' && !changedFiles ? PASSING_TIMES : TIMES);
  }
  if (++watch.idle >= IDLE_CALLS[role] + GRACE_CALLS) watch.stall ??= wandering(watch);
  if (++watch.study < STUDY_CALLS) return;
  raise(watch, 'wandering', `it made ${watch.study} calls with nothing to show but notes`);
}

/** `hasJob`: something of this role's runs in the background, which it may be waiting for. */
export function watchCommand(watch: Watch, evidence: Evidence, at: string, hasJob: boolean): void {
  if (evidence.stopped) return;
  const essence = essenceOf(evidence.command);
  const key = `${essence} on ${evidence.snapshot}`;
  if (hasJob && POLL.test(evidence.command)) watch.command = { key, outcome: 'waiting' };
  else if (hasFailed(evidence)) {
    const stall = countFailure(watch, evidence);
    watch.stall ??= stall;
    watch.command = { key, outcome: stall ? 'stall' : 'failed' };
  } else {
    watch.command = { key, outcome: 'passed' };
    const hasTurnedGreen = watch.failures.delete(essence);
    if (hasTurnedGreen || evidence.by === 'acceptance') progress(watch, `passed ${key}`, at);
    else if (watch.failures.size > 0 && isNew(watch, essence) && mayChangeSurroundings(evidence.command))
      for (const { trees } of watch.failures.values()) trees.clear();
  }
}

export function watchFiles(watch: Watch, paths: string[]): void {
  if (paths.every((path) => LOG.test(path) || hasScratchName(path))) watch.effect ??= 'junk';
  else {
    watch.edits++;
    if (watch.effect !== 'breach') watch.effect = 'files';
  }
}

/** A fact is progress only if something new has been seen since the last. */
export function watchFact(watch: Watch, text: string, at: string): void {
  const { study, hasLearnt } = watch;
  if (hasLearnt && progress(watch, text, at)) Object.assign(watch, { study, hasLearnt: false });
}

export function watchFullContext(watch: Watch): void {
  // Reading things again is right after a compaction.
  watch.recent = [];
  if (++watch.barren < 2) return;
  watch.stall = {
    kind: 'barren',
    reason: `it filled the model's context window ${watch.barren} times with no progress`,
  };
}

export function wandering({ idle }: Watch): Stall {
  return { kind: 'wandering', reason: `it made ${idle} calls with no new change, passing check or fact` };
}

/** How many calls in a row have replaced the whole of a file that the call before had written. */
function countOverwrites(watch: Watch, about: string, hasWorked: boolean): number {
  // A long path is cut short, and could be another.
  const isWrite = hasWorked && about.startsWith('write ') && !about.endsWith('…');
  const times = watch.written?.about === about ? watch.written.times + 1 : 0;
  watch.written = isWrite ? { about, times } : undefined;
  return watch.written?.times ?? 0;
}

/** Says whether it is new, and so counts. */
function progress(watch: Watch, what: string, at: string): boolean {
  if (!isNew(watch, what)) return false;
  Object.assign(watch, { progressAt: at, idle: 0, study: 0, recent: [], barren: 0, pardons: 0, isRecovered: true });
  return true;
}

/** Coming back to one call is no cycle while the way there is new each time. */
function findRepetition(watch: Watch, key: string, limit: number): void {
  const { recent } = watch;
  const times = recent.filter((each) => each.key === key).length;
  const last = recent.slice(0, -1).findLastIndex((each) => each.key === key);
  const lap = recent.slice(last + 1);
  const earlier = new Set(recent.slice(0, last + 1).map((each) => each.key));
  if (times < limit || !lap.every((each) => earlier.has(each.key))) return;
  const calls = someOf([...new Set(lap.map(({ about }) => oneLine(about, 80)))], 5, '; ');
  if (lap.length === 1) raise(watch, 'repeat', `it made the same call ${times} times, to no effect: ${calls}`);
  else if (lap.some(({ changedFiles }) => changedFiles)) raise(watch, 'undoing', `its edits undo each other: ${calls}`);
  else raise(watch, 'cycle', `it went ${times} times round the same calls: ${calls}`);
}

function raise(watch: Watch, kind: Stall['kind'], reason: string): void {
  watch.stall ??= { kind, reason };
}

function isNew({ counted }: Watch, what: string): boolean {
  return counted.size < counted.add(what).size;
}
