import type { Snapshot } from '../../../core/snapshot';
import { digestOf } from '../../../lib/text';
import type { ProofTrees } from '../../../platform/workspace/checkout/trees';
import { onlyAddsTests } from '../model/split/added-tests';
import { configuredCommands, type Manifest, oldConfiguration } from '../model/split/configuration';
import {
  type ChangedFile,
  type Content,
  isPackageJson,
  needsText,
  programsRun,
  splitFiles,
  withIndirectPrograms,
} from '../model/split/split-files';
import { isTestPath } from '../model/split/test-paths';
import type { ProofPlan, SplitChange } from '../schema/proof';

/** Divides a change into source and tests, and builds the trees of the experiments. */
export async function splitChange(
  trees: ProofTrees,
  from: Snapshot,
  to: Snapshot,
  plan: ProofPlan,
): Promise<SplitChange> {
  // A snapshot holds a virtual environment that git does not ignore, which is no part of the change.
  const [before, after] = await Promise.all([trees.withoutEnvironments(from), trees.withoutEnvironments(to)]);
  const [changes, oldPaths] = await Promise.all([trees.changes(before, after), trees.files(before)]);
  const manifestsIn = async (tree: Snapshot, paths: string[]): Promise<Manifest[]> => {
    const found: Manifest[] = [];
    for (const path of paths.filter(isPackageJson)) found.push({ path, text: (await trees.read(tree, path)) ?? '' });
    return found;
  };
  const changedPaths = changes.map(({ path }) => path);
  const oldManifests = await manifestsIn(from, oldPaths);
  const manifests = [...oldManifests, ...(await manifestsIn(to, changedPaths))];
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

  const configuration = oldConfiguration(changedFiles, plan, oldManifests);

  const treeWith = async (contents: [string, Content][]): Promise<Snapshot> => {
    const old = contents.filter(([, content]) => content === 'before').map(([path]) => path);
    if (old.length === files.length) return from;
    const texts = contents.flatMap(([path, content]) =>
      typeof content === 'object' ? [[path, content.text] as const] : [],
    );
    return trees.withTexts(await trees.withPaths(to, from, old), Object.fromEntries(texts));
  };
  const versions: SplitChange['versions'] = {};
  const extendedTests: string[] = [];
  for (const path of new Set([...split.editedTests, ...split.inseparable])) {
    const text = await trees.read(to, path);
    versions[path] = digestOf(text ?? '');
    const old = text && !split.inseparable.includes(path) ? await trees.read(from, path) : undefined;
    if (text && old && old !== text && onlyAddsTests(old, text)) extendedTests.push(path);
  }
  return {
    ...split,
    versions,
    extendedTests,
    trees: {
      baseline: from,
      final: to,
      red: await treeWith(files.map(({ path, red }) => [path, red])),
      oldTests: await treeWith(files.map(({ path, oldTests }) => [path, oldTests])),
      oldConfig: configuration.size > 0 ? await treeWith([...configuration]) : to,
    },
    configuration: [...configuration.keys()],
    configured: configuration.size > 0 ? configuredCommands(plan, oldManifests).map(({ name }) => name) : [],
    hadTests: oldPaths.some((path) => isTestPath(path) || programs.get(path) === true),
  };
}
