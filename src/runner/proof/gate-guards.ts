import type { Failure } from '../../domain/evidence';
import { standingsIn } from '../../domain/fence';
import type { Survey } from '../../domain/plan';
import { secretGlobs } from '../../domain/scope';
import type { Snapshot } from '../../domain/snapshot';
import { plural, someOf } from '../../domain/text';
import { isDocPath, leftoversIn } from '../../formats/guards/leftovers';
import type { TextChange } from '../../formats/guards/text-change';
import { termsOf } from '../../formats/plan/terms';
import type { Session } from '../session';

const MAX_LEFTOVERS = 100;

/** What the gate asks of the final tree besides its checks. `changes` are the mission's own. */
export async function gateObjections(session: Session, tree: Snapshot, changes: TextChange[]): Promise<Failure[]> {
  const { plan, survey, instructions } = session.mission;
  const features = plan.features.flatMap(({ description, expectedBehavior }) => [description, ...expectedBehavior]);
  const owners = instructions.filter(({ kind }) => kind === 'message' || kind === 'answer').map(({ text }) => text);
  const planned = [plan.goal.text, plan.contract.text, ...features, ...owners].join('\n');
  const leftovers = leftoversIn(changes, planned)
    .slice(0, MAX_LEFTOVERS)
    .map(({ path, line, text }): Failure => ({ kind: 'leftover', subject: path, line, text, evidence: [] }));
  const sweeps = await Promise.all((survey?.sweeps ?? []).map((sweep) => unswept(session, tree, sweep)));
  return [...leftovers, ...sweeps.flat(), ...(await staleDocs(session, changes))];
}

async function unswept(
  { mission, workspace }: Session,
  snapshot: Snapshot,
  sweep: Survey['sweeps'][number],
): Promise<Failure[]> {
  const { pattern, path, count } = sweep;
  // The search is of the whole tree, since its folder may rightly be gone.
  const found = await workspace.search({
    pattern,
    path: '',
    snapshot,
    exclude: secretGlobs(mission.options.secrets),
    limit: 10_000,
  });
  const left = found.matches.filter((match) => path === '' || match.path === path || match.path.startsWith(`${path}/`));
  if (left.length === 0) return [];
  const places = someOf(
    left.map((match) => `${match.path}:${match.line}`),
    10,
  );
  const text = `the search for /${pattern}/ found ${plural(count, 'line')} at the start and must find none, but finds ${places}`;
  return [{ kind: 'survey', subject: 'the survey', text, evidence: [] }];
}

/** A project that has no docs has none to outdate. */
async function staleDocs({ mission, workspace }: Session, changes: TextChange[]): Promise<Failure[]> {
  const changed = changes.filter(({ before, after }) => before !== after).map(({ path }) => path);
  if (!mission.options.docs || !termsOf(mission.plan).docs || changed.length === 0 || changed.some(isDocPath))
    return [];
  const standingOf = standingsIn(mission);
  const docs = (await workspace.files()).filter((path) => isDocPath(path) && standingOf(path) === 'allowed');
  if (docs.length === 0) return [];
  const text = `none has changed, and the plan does not say that none needs to. Bring them up to date (${someOf(docs, 5)})`;
  return [{ kind: 'docs', subject: 'the docs', text, evidence: [] }];
}
