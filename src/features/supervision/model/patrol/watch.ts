import type { Role } from '../../../../core/conversation';
import type { EventOf } from '../../../../core/events';
import type { Evidence } from '../../../../core/evidence';
import { hasScratchName } from '../../../../core/generated-paths';
import { oneLine, someOf } from '../../../../lib/text';
import type { Stall } from '../../schema/patrol/events';
import type { Watch } from '../../schema/patrol/state';
import { countFailure, hasFailed, mayChangeEnvironment, normalizeCommand } from './failures';

/** The third identical call is a stall. A passing command may be rerun more often, for reassurance. */
const TIMES = 3;
const PASSING_TIMES = 5;
const RECENT_CALLS = 30;
/** How many calls without progress are suspicious. Planning and reviewing get more, since they are mostly reading. */
export const IDLE_CALLS: Record<Role, number> = { development: 40, master: 80, acceptance: 80 };
/** The calls allowed beyond `IDLE_CALLS` while Master judges. After them, a stall is raised without its verdict. */
const GRACE_CALLS = 10;
/** How many calls may pass with noted facts as the only progress. */
const MAX_CALLS_WITH_ONLY_FACTS = 300;

const LOG = /\.(log|out|err|tmp)$|(^|\/)(tmp|logs|coverage)\//;
const POLL = /\b(sleep|curl|wget|nc|tail)\b/;

/**
 * Updates a watch after a tool call, and raises a stall if there is one. A call that changes something is progress only
 * the first time, since repeating it returns the work to an earlier state.
 */
export function watchCall(
  watch: Watch,
  { at, role, call: made, result, about, error }: EventOf<'tool_finished'>,
): void {
  const { effect, command } = watch;
  watch.effect = watch.command = undefined;
  // The command has already raised a stall, and must not trigger a second recovery action.
  if (command?.outcome === 'stall') return;
  const call = command?.key ?? made;
  const overwrites = countOverwrites(watch, about, error === undefined);
  if (overwrites >= TIMES)
    raise(watch, 'undoing', `it replaced its own work ${overwrites} times, and did nothing in between: ${about}`);
  if (error !== undefined || effect === 'violation') {
    const count = (watch.mistakes.get(made) ?? 0) + 1;
    watch.mistakes.set(made, count);
    if (count >= TIMES)
      raise(
        watch,
        'mistake',
        `it made the same mistake ${count} times (${about}: ${error ?? 'its changes were undone'})`,
      );
  } else if ((effect === 'files' || effect === 'plan') && overwrites === 0 && progress(watch, call, at)) return;
  else if (!about.startsWith('note') && isNew(watch, call + result)) watch.hasLearnt = true;

  const changedFiles = effect === 'files' && error === undefined;
  const key = changedFiles ? call : call + result;
  if (command?.outcome !== 'waiting') {
    watch.recent = [...watch.recent.slice(1 - RECENT_CALLS), { key, about, changedFiles }];
    findRepetition(watch, key, command?.outcome === 'passed' && !changedFiles ? PASSING_TIMES : TIMES);
  }
  if (++watch.idle >= IDLE_CALLS[role] + GRACE_CALLS) watch.stall ??= wandering(watch);
  if (++watch.callsWithOnlyFacts < MAX_CALLS_WITH_ONLY_FACTS) return;
  raise(watch, 'wandering', `it made ${watch.callsWithOnlyFacts} calls with nothing to show but notes`);
}

/** Updates a watch with a command's result. `hasJob` says that the role has a job, which the command may be polling. */
export function watchCommand(watch: Watch, evidence: Evidence, at: string, hasJob: boolean): void {
  if (evidence.stopped) return;
  // A URL does not identify a request or a visit, so different ones must not count as one command that keeps failing.
  if (evidence.kind !== 'command' && (evidence.by !== 'acceptance' || hasFailed(evidence))) return;
  const normalized = normalizeCommand(evidence.command);
  const key = `${normalized} on ${evidence.snapshot}`;
  if (hasJob && POLL.test(evidence.command)) watch.command = { key, outcome: 'waiting' };
  else if (hasFailed(evidence)) {
    const stall = countFailure(watch, evidence);
    watch.stall ??= stall;
    watch.command = { key, outcome: stall ? 'stall' : 'failed' };
  } else {
    watch.command = { key, outcome: 'passed' };
    const hasTurnedGreen = watch.failures.delete(normalized);
    if (hasTurnedGreen || evidence.by === 'acceptance') progress(watch, `passed ${key}`, at);
    else if (watch.failures.size > 0 && isNew(watch, normalized) && mayChangeEnvironment(evidence.command))
      for (const { trees } of watch.failures.values()) trees.clear();
  }
}

export function watchFiles(watch: Watch, paths: string[]): void {
  if (paths.every((path) => LOG.test(path) || hasScratchName(path))) watch.effect ??= 'scratch';
  else {
    watch.edits++;
    if (watch.effect !== 'violation') watch.effect = 'files';
  }
}

/** A fact is progress only if something new has been seen since the last. */
export function watchFact(watch: Watch, text: string, at: string): void {
  const { callsWithOnlyFacts, hasLearnt } = watch;
  if (hasLearnt && progress(watch, text, at)) Object.assign(watch, { callsWithOnlyFacts, hasLearnt: false });
}

export function watchFullContext(watch: Watch): void {
  // Reading things again is right after a compaction.
  watch.recent = [];
  if (++watch.fullContexts < 2) return;
  watch.stall = {
    kind: 'barren',
    reason: `it filled the model's context window ${watch.fullContexts} times with no progress`,
  };
}

export function wandering({ idle }: Watch): Stall {
  return { kind: 'wandering', reason: `it made ${idle} calls with no new change, passing check or fact` };
}

/** Returns how many calls in a row have overwritten a whole file that the previous call wrote. */
function countOverwrites(watch: Watch, about: string, hasWorked: boolean): number {
  // A long path is truncated in `about`, so two different files could look the same.
  const isWrite = hasWorked && about.startsWith('write ') && !about.endsWith('…');
  const times = watch.written?.about === about ? watch.written.times + 1 : 0;
  watch.written = isWrite ? { about, times } : undefined;
  return watch.written?.times ?? 0;
}

/** Records `what` as progress and returns true, unless it has counted before. */
function progress(watch: Watch, what: string, at: string): boolean {
  if (!isNew(watch, what)) return false;
  Object.assign(watch, {
    progressAt: at,
    idle: 0,
    callsWithOnlyFacts: 0,
    recent: [],
    fullContexts: 0,
    onCourseVerdicts: 0,
    isRecovered: true,
  });
  return true;
}

/** Raises a stall if the latest call has come round `limit` times, and no call since its last occurrence was new. */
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
