import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';

const PROJECT = join(__dirname, '../..');
const SUFFIX = '.test.ts';

/** Each test file in this folder is a part. */
const PARTS = readdirSync(__dirname).flatMap((name) => (name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : []));

function wholeNumber(text) {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number of at most nine digits.');
  return Number(text);
}

function soak(parts, { seed = randomInt(1e9), case: only, quick }) {
  const files = (parts.length > 0 ? parts : PARTS).map((part) => join(__dirname, part + SUFFIX));
  const options = ['--require', 'test/support/open-missions.ts', ...(only ? ['--fgrep', only] : [])];
  const env = { ...process.env, SOAK_SEED: String(seed), SOAK_QUICK: quick ? '1' : '' };
  console.log(`Seed ${seed}. The model is scripted.`);
  const mocha = require.resolve('mocha/bin/mocha.js');
  const { status } = spawnSync(process.execPath, [mocha, ...options, ...files], {
    cwd: PROJECT,
    env,
    stdio: 'inherit',
  });
  if (status === 0) return;
  const again = ['npm run soak --', ...parts, `--seed ${seed}`, ...(quick ? ['--quick'] : [])].join(' ');
  console.log(`To run one case again: ${again} --case "a part of its title"`);
  process.exitCode = 1;
}

new Command('npm run soak --')
  .description('Runs missions under faults. See docs/contributing.md.')
  .addArgument(new Argument('[parts...]', 'all, unless some are named').choices(PARTS))
  .option('--seed <number>', 'a new one, unless given', wholeNumber)
  .option('--case <text>', 'only the cases whose title holds this text')
  .option('--quick', 'fewer and smaller cases')
  .action(soak)
  .parse();
