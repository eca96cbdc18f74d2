import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readModelSettings } from '../../src/core/models/settings';
import { messageOf, UserError } from '../../src/lib/user-error';
import { climb, type Climb } from './climb';
import { describeClaims, describeClimb, faultsOf } from './results';
import { RECOVERY_ACTIONS, type RecoveryAction } from './rungs';

const USAGE = [
  'Usage: npm run test:model -- [rung...] [options of "longhaul run"]',
  ...RECOVERY_ACTIONS.map(({ name, about }) => `  ${name.padEnd(14)}${about}`),
].join('\n');

async function main(args: string[]): Promise<number> {
  if (args.includes('--help') || args.includes('-h')) {
    console.log(USAGE);
    return 0;
  }
  const { rungs, options } = readArguments(args);
  const { baseUrl, models } = readModelSettings(process.env);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'longhaul-ladder-')));
  console.log(`Model: ${[...new Set(Object.values(models))].join(', ')} at ${baseUrl}`);
  const climbs: Climb[] = [];
  for (const rung of rungs) {
    console.log(`\n== ${rung.name}: ${rung.about} ==\nIn ${join(folder, rung.name)}\n`);
    climbs.push(await climb(rung, folder, options));
  }
  const faults = climbs.flatMap(faultsOf);
  const done = climbs.filter(({ report }) => report.status === 'done').length;
  console.log(['\n== Results ==', ...climbs.map(describeClimb)].join('\n\n'));
  console.log(`\n${done} of ${climbs.length} reached done. Claims: ${describeClaims(climbs)}.`);
  for (const fault of faults) console.log(`FAILED: ${fault}`);
  return faults.length > 0 ? 1 : 0;
}

function readArguments(args: string[]): { rungs: RecoveryAction[]; options: string[] } {
  const named = RECOVERY_ACTIONS.filter(({ name }) => args.includes(name));
  const options = args.filter((arg) => !named.some(({ name }) => name === arg));
  if (options[0]?.startsWith('-') === false) throw new UserError(`There is no rung "${options[0]}".\n${USAGE}`);
  const elsewhere = options.find((option) => option === '--detach' || option === '--worktree');
  if (elsewhere) throw new UserError(`The ladder waits for each mission in its own folder, so leave out ${elsewhere}.`);
  return { rungs: named.length > 0 ? named : RECOVERY_ACTIONS, options };
}

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = error instanceof UserError ? 2 : 1;
  },
);
