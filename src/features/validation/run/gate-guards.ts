import type { Failure } from '../../../core/evidence';
import type { Survey } from '../../../core/plan';
import { secretGlobs, secretsOf } from '../../../core/scope';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import { plural, someOf } from '../../../lib/text';
import { termsOf } from '../../planning/model/files/terms';
import { pathAccessIn } from '../../scope/model/fence/policy';
import { missionsLines } from '../../scope/run/edits/line-authors';
import { isDocPath, leftoversIn } from '../model/guards/leftovers';
import type { Alarm, TextChange } from '../model/guards/text-change';
import { isTestPath } from '../model/guards/weakening';

const MAX_LEFTOVERS = 100;

/** Runs the guards that apply only at the gate. `changes` are the mission's own. */
export async function gateGuardFailures(session: Session, tree: Snapshot, changes: TextChange[]): Promise<Failure[]> {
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
    .map(({ path, line, text }): Failure => ({ kind: 'leftover', subject: path, line, text, evidence: [] }));
  const sweeps = await Promise.all((survey?.sweeps ?? []).map((sweep) => sweepFailures(session, tree, sweep, changes)));
  return [
    ...leftovers,
    ...(await ignoredCodeFailures(session, changes)),
    ...sweeps.flat(),
    ...(await staleDocs(session, changes)),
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

/** Finds files that the mission wrote and then had git ignore. The proven tree lacks them, and so would a clone. */
async function ignoredCodeFailures({ mission, workspace }: Session, changes: TextChange[]): Promise<Failure[]> {
  // A .gitignore can ignore itself, and then it does not appear in `changes`.
  const written = [
    ...mission.development.ignored,
    ...changes.flatMap(({ path, before, after }) => (before === after ? [] : path)),
  ];
  if (!written.some((path) => path.endsWith('.gitignore'))) return [];
  const isSecret = secretsOf(mission.options.secrets);
  const listed = new Set(await workspace.files());
  const paths = [...mission.development.ignored].filter((path) => !listed.has(path) && !isSecret(path));
  const times = await workspace.changedAt(paths);
  const text = 'the mission wrote it, but git ignores it, so a clone would lack it';
  return paths
    .filter((_, index) => times[index] !== undefined)
    .map((subject) => ({ kind: 'leftover', subject, text, evidence: [] }));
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
  return [{ kind: 'survey', subject: 'the survey', text, evidence: [] }];
}

/**
 * Fails if the mission changed code but no docs, unless the plan allows that or there are no docs that it may change.
 */
async function staleDocs({ mission, workspace }: Session, changes: TextChange[]): Promise<Failure[]> {
  const words = (text = ''): string => text.replace(/\s+/g, ' ').trim();
  const changed = changes.filter(({ before, after }) => words(before) !== words(after));
  // A new summary file at the root does not count, since it leaves the real docs as stale as they were.
  const isUpdate = ({ path, before }: TextChange): boolean =>
    isDocPath(path) && (before !== undefined || /\/|^(readme|changelog)/i.test(path));
  if (!mission.options.docs || !termsOf(mission.plan).docs || changed.length === 0 || changed.some(isUpdate)) return [];
  const accessOf = pathAccessIn(mission);
  const docs = (await workspace.files()).filter(
    (path) => isDocPath(path) && accessOf(path) === 'allowed' && !changed.some((each) => each.path === path),
  );
  if (docs.length === 0) return [];
  const text = `none has changed, and the plan does not say that none needs to. Bring them up to date (${someOf(docs, 5)})`;
  return [{ kind: 'docs', subject: 'the docs', text, evidence: [] }];
}
