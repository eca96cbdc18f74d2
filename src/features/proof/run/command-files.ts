import type { Snapshot } from '../../../core/snapshot';
import type { Trees } from '../../../platform/workspace/checkout/trees';
import type { ReadFile } from '../model/command-steps';
import { withoutIncluded } from '../model/included-commands';
import { folderOf, joinPath } from '../model/split/command-words';
import type { ProofPlan } from '../schema/proof';

const DEFINES_COMMANDS = /(^|\/)(package\.json|tsconfig\.json|\.npmrc|(GNUm|[Mm])akefile)$/;

type Reader = Pick<Trees, 'files' | 'read'>;

/** Returns the plan in which no command repeats another. Give both the old and the new tree once there is a change. */
export async function runOnceEach(plan: ProofPlan, trees: Reader, ...snapshots: Snapshot[]): Promise<ProofPlan> {
  return withoutIncluded(plan, await Promise.all(snapshots.map((tree) => commandFiles(plan, trees, tree))));
}

/** Reads the files that say what the plan's commands do, in each folder that a command starts in or enters. */
export async function commandFiles({ commands }: ProofPlan, trees: Reader, tree: Snapshot): Promise<ReadFile> {
  const folders = commands.flatMap(({ command, cwd = '' }) =>
    ['', ...(command.match(/(?<=\bcd )[\w@./-]+/g) ?? [])].map((folder) => joinPath(cwd, folder)),
  );
  const paths = (await trees.files(tree)).filter(
    (path) => DEFINES_COMMANDS.test(path) && folders.includes(folderOf(path)),
  );
  const texts = new Map<string, string | undefined>();
  for (const path of paths) texts.set(path, await trees.read(tree, path));
  return (path) => texts.get(path);
}
