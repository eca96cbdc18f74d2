// How long a person waits for each command, as the repository, the plan and the number of missions grow.
import { cpSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { missionIds, missionStore } from '../../src/platform/store/layout';
import { longhaul } from '../support/cli';
import { cloneOf, mission, originWith, repositoryWith } from './sized-mission';

const READERS = [['status'], ['report'], ['diff'], ['list']];

export async function firstRequest(goal, source) {
  console.log(`\nThe wait for the first request, on ${source ?? '100,000 files'}`);
  const { root, cloning } = cloneOf(source ?? originWith(100_000));
  const { firstRequest: wait } = await mission(root, 1);
  const ratio = (wait / cloning).toFixed(1);
  goal(wait <= 3 * cloning, `${seconds(wait)} s, ${ratio} times a local git clone of ${seconds(cloning)} s (goal: 3)`);
}

export async function commandsByFiles(goal, source) {
  if (source) return report(goal, source, [await commandsIn(cloneOf(source).root, 3)]);
  const usual = await commandsIn(repositoryWith(5000), 3);
  report(goal, '5,000 and 50,000 files', [usual, await commandsIn(repositoryWith(50_000), 3)]);
}

export async function commandsByFeatures(goal) {
  const usual = await commandsIn(repositoryWith(100), 30);
  report(goal, 'plans of 30 and 300 features', [usual, await commandsIn(repositoryWith(100), 300)]);
}

export async function commandsByMissions(goal) {
  const root = repositoryWith(100);
  await mission(root, 30);
  const gitDir = join(root, '.git');
  const [id] = missionIds(gitDir);
  const columns = [];
  for (const count of [20, 200]) {
    for (let made = missionIds(gitDir).length; made < count; made++) {
      const copy = `20200101-000000-copy-${made}`;
      cpSync(missionStore(gitDir, id).folder, missionStore(gitDir, copy).folder, { recursive: true });
      cpSync(join(root, '.agent/missions', id), join(root, '.agent/missions', copy), { recursive: true });
    }
    const readers = await timeEach(root, READERS);
    // The first list reads every new journal, and later ones use what it has cached.
    const { list } = await timeEach(root, [['list']]);
    const { firstRequest } = await mission(root, 1, { folder: `out-${count}` });
    columns.push({ ...readers, 'list, a second time': list, 'first request': firstRequest });
  }
  report(goal, '20 and 200 missions of 30 features', columns);
}

/** Runs a mission in a worktree, and times the commands that bring its result home. */
async function commandsIn(root, features) {
  const { firstRequest, search, plan } = await mission(root, features, { flags: ['--worktree'] });
  const verify = [
    'verify',
    '--base',
    'HEAD',
    '--contract',
    join(plan, 'contract.md'),
    '--services',
    '.agent/services.yaml',
  ];
  const times = await timeEach(root, [...READERS, ['commit'], ['apply', '--yes'], verify, ['undo', '--yes']]);
  return { 'first request, in a worktree': firstRequest, search, ...times };
}

async function timeEach(root, commands) {
  const times = {};
  for (const args of commands) {
    const start = performance.now();
    const { code, output } = await longhaul(root, args);
    times[args[0]] = performance.now() - start;
    if (code !== 0) throw new Error(`longhaul ${args.join(' ')} failed:\n${output.slice(-2000)}`);
  }
  return times;
}

/** Prints the times at the usual size and at ten times that, or for one given repository. */
function report(goal, title, columns) {
  console.log(`\nCommands on ${title}, in seconds, at a load of ${loadavg()[0].toFixed(1)}`);
  const [usual, large] = columns;
  const names = Object.keys(usual);
  for (const name of names)
    console.log(`  ${name.padEnd(30)}${columns.map((each) => seconds(each[name]).padStart(8)).join('')}`);
  if (!large) return;
  const slow = names.filter((name) => usual[name] >= 1000);
  const steep = names.filter((name) => large[name] > 10 * usual[name]);
  goal(slow.length === 0, `a second or more at the usual size: ${slow.join('; ') || 'none'}`);
  goal(steep.length === 0, `grows faster than its input: ${steep.join('; ') || 'none'}`);
}

const seconds = (ms) => (ms / 1000).toFixed(2);
