import { assertionsOf } from '../../../core/checks';
import type { Failure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import type { Survey } from '../../../core/plan';
import { secretGlobs } from '../../../core/scope';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import { digestOf, plural, someOf } from '../../../lib/text';
import { showsNoWork } from '../../proof/model/shows-no-work';
import { isDocPath, isTestPath } from '../../proof/model/split/test-paths';
import { missionsLines } from '../../scope/run/edits/line-authors';
import { leftoversIn } from '../model/leftovers/leftovers';
import type { Alarm, TextChange } from '../model/leftovers/text-change';
import type { Validation } from '../schema/state';
import { missionChanges } from './work';

const MAX_LEFTOVERS = 100;

/** Runs the guards that apply only at the gate. `changes` are the mission's own. */
export async function gateGuardFailures(
  session: Session,
  validation: Validation,
  changes: TextChange[],
): Promise<Failure[]> {
  const {
    plan,
    instructions,
    planning: { survey },
  } = session.mission;
  const features = plan.features.flatMap(({ description, expectedBehavior }) => [description, ...expectedBehavior]);
  const owners = instructions.filter(({ kind }) => kind === 'message' || kind === 'answer').map(({ text }) => text);
  const planned = [plan.goal.text, plan.contract.text, ...features, ...owners].join('\n');
  const leftovers = (await withoutOwnersLines(session, leftoversIn(changes, planned), changes))
    .slice(0, MAX_LEFTOVERS)
    .map(({ path, line, text, isNote }): Failure => ({
      kind: isNote ? 'todo' : 'leftover',
      subject: path,
      line,
      text,
      evidence: [],
    }));
  const sweeps = await Promise.all(
    (survey?.sweeps ?? []).map((sweep) => sweepFailures(session, validation.snapshot, sweep, changes)),
  );
  return [
    ...leftovers,
    ...sweeps.flat(),
    ...noWorkFailures(session.mission, await missionChanges(session, validation.snapshot)),
  ];
}

/** Drops the alarms on lines that the mission did not write, such as the owner's own TODO in a file that it changed. */
async function withoutOwnersLines(session: Session, alarms: Alarm[], changes: TextChange[]): Promise<Alarm[]> {
  const owners = new Set<Alarm>();
  for (const { path, after = '' } of changes) {
    const onLines = alarms.filter((alarm) => alarm.path === path && alarm.line !== undefined);
    const written = onLines.length > 0 && (await missionsLines(session, path));
    const lines = written ? after.split('\n') : [];
    for (const alarm of onLines) {
      const text = lines[(alarm.line ?? 0) - 1]?.trim();
      if (written && text && !written.has(text)) owners.add(alarm);
    }
  }
  return alarms.filter((alarm) => !owners.has(alarm));
}

/** Fails if a search from Master's survey, which must find nothing at the end, still has matches. */
async function sweepFailures(
  { mission, workspace }: Session,
  snapshot: Snapshot,
  sweep: Survey['sweeps'][number],
  changes: TextChange[],
): Promise<Failure[]> {
  const { pattern, path, count } = sweep;
  // Search the whole tree: the sweep's folder may have been deleted, and a match may have moved to a new file.
  const found = await workspace.search({
    pattern,
    path: '',
    snapshot,
    exclude: secretGlobs(mission.options.secrets),
    limit: 10_000,
  });
  const added = new Set(
    changes
      .filter((each) => each.before === undefined && !isDocPath(each.path) && !isTestPath(each.path))
      .map((each) => each.path),
  );
  const left = found.matches.filter(
    (match) => added.has(match.path) || path === '' || match.path === path || match.path.startsWith(`${path}/`),
  );
  if (left.length === 0) return [];
  const places = someOf(
    left.map((match) => `${match.path}:${match.line}`),
    10,
  );
  const text = `the search for /${pattern}/ found ${plural(count, 'line')} at the start and must find none, but finds ${places}`;
  const parts = left.map((match) => `survey ${digestOf([pattern, match.path, match.text.trim()].join('\n'))}`);
  return [{ kind: 'survey', subject: 'the survey', text, evidence: [], parts }];
}

/** Applies the proof's rule to the mission's own changes, since the proof's diff also has the owner's. */
function noWorkFailures(mission: Mission, changes: FileChange[]): Failure[] {
  const trials = mission.validation.history.at(-1)?.trials ?? [];
  const assertions = assertionsOf(mission, null).map(({ id, kind }) => ({
    kind,
    isKept: trials.some(({ trial, proof }) => trial.subject === id && proof === 'kept'),
  }));
  const paths = changes.map(({ path }) => path);
  if (mission.notes.rebuilt || !showsNoWork(paths, assertions)) return [];
  const what = changes.length === 0 ? 'nothing' : 'only documentation';
  const text = `every check passed before the mission too, and it has changed ${what}, so no work is shown`;
  return [{ kind: 'unchanged', subject: 'the mission', text, evidence: [] }];
}
