import type { Snapshot } from '../../../core/snapshot';
import type { ProofTrees } from '../../../platform/workspace/checkout/trees';
import {
  type ChangedFile,
  isPackageJson,
  needsText,
  programsRun,
  splitFiles,
  withIndirectPrograms,
} from '../model/split/split-files';
import { isTestPath } from '../model/split/test-paths';
import type { ProofPlan, SplitChange } from '../schema/proof';

/** Divides a change into source and tests, and builds the trees of the four experiments. */
export async function splitChange(
  trees: ProofTrees,
  from: Snapshot,
  to: Snapshot,
  plan: ProofPlan,
): Promise<SplitChange> {
  // A snapshot holds a virtual environment that git does not ignore, which is no part of the change.
  const [before, after] = await Promise.all([trees.withoutEnvironments(from), trees.withoutEnvironments(to)]);
  const [changes, oldPaths] = await Promise.all([trees.changes(before, after), trees.files(before)]);
  const manifests = [];
  for (const [tree, paths] of [
    [from, oldPaths],
    [to, changes.map(({ path }) => path)],
  ] as const)
    for (const path of paths.filter(isPackageJson))
      manifests.push({ path, text: (await trees.read(tree, path)) ?? '' });
  const existing = new Set(oldPaths);
  const programs = await withIndirectPrograms(programsRun(plan, manifests), async (path) =>
    existing.has(path) ? trees.read(from, path) : undefined,
  );

  const changedFiles: ChangedFile[] = [];
  for (const { path, kind } of changes) {
    const read = async (tree: Snapshot): Promise<string> =>
      needsText(path, programs) ? ((await trees.read(tree, path)) ?? '') : '';
    changedFiles.push({
      path,
      before: kind === 'added' ? undefined : await read(from),
      after: kind === 'deleted' ? undefined : await read(to),
    });
  }
  const { files, ...split } = splitFiles(changedFiles, plan, programs);

  const treeFor = async (experiment: 'red' | 'oldTests'): Promise<Snapshot> => {
    const old = files.filter((file) => file[experiment] === 'before').map(({ path }) => path);
    if (old.length === files.length) return from;
    const texts = files.flatMap(({ path, [experiment]: content }) =>
      typeof content === 'object' ? [[path, content.text] as const] : [],
    );
    return trees.withTexts(await trees.withPaths(to, from, old), Object.fromEntries(texts));
  };
  return {
    ...split,
    trees: { baseline: from, final: to, red: await treeFor('red'), oldTests: await treeFor('oldTests') },
    hadTests: oldPaths.some((path) => isTestPath(path) || programs.get(path) === true),
  };
}
