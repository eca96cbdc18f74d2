import { resolve } from 'node:path';
import { repositoryOrOffer } from '../../../hosts/cli/environment';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import type { Json } from '../../../hosts/cli/program';
import { importMission } from '../../../hosts/runner/import-mission';
import { describeProblem } from '../../../lib/source-file';
import { plural } from '../../../lib/text';

export async function importFolder(path: string, { json }: Json): Promise<number> {
  const report = await importMission(await repositoryOrOffer(), resolve(path), Date.now());
  const { id, ready, problems, taken, left, missing } = report;
  const lines = [
    ...taken.map(({ file, to }) => `Took ${file} as ${to}`),
    ...left.map(({ file, why }) => `Left ${file}: ${why}`),
    ...missing.map((part) => `Master will write the ${part}.`),
    'Nothing counts as passed. Only the scope in the goal is enforced: add to it with --allow and --forbid.',
    ready
      ? `Imported. Carry on with: longhaul resume ${id}`
      : `Imported, with ${plural(problems.length, 'problem')}. Fix the copies, or delete the contract or the ` +
        `features for Master to write. Then: longhaul resume ${id}`,
  ];
  if (json) printJson(report);
  else print(lines.join('\n'));
  for (const problem of problems) tell(describeProblem(problem));
  return ready ? EXIT.success : EXIT.badInput;
}
