// Repositories and missions of a given size.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { answersIn, threeLines, upkeepOf } from '../../examples/scripted-model/upkeep';
import { environmentFor, longhaul } from '../support/cli';
import { git, scratchFolder, writeFiles } from '../support/scratch';

const FEATURES_A_MILESTONE = 10;

/** Returns a bare repository with this many files in its one commit. */
export function originWith(count) {
  const folder = scratchFolder();
  git(folder, 'init', '--quiet', '--bare', '-b', 'main');
  const files = Array.from({ length: count }, (_, n) => {
    const text = `Line of file ${n}.\n`.repeat(20);
    return `M 100644 inline src/${Math.floor(n / 100)}/${n}.txt\ndata ${text.length}\n${text}`;
  });
  const commit = 'commit refs/heads/main\ncommitter Bench <bench@example.invalid> 1700000000 +0000\ndata 6\nStart\n';
  execFileSync('git', ['fast-import', '--quiet', '--depth=0'], { cwd: folder, input: commit + files.join('') });
  return folder;
}

export const repositoryWith = (count) => cloneOf(originWith(count)).root;

export function cloneOf(source) {
  const root = scratchFolder();
  const start = performance.now();
  git(root, 'clone', '--quiet', resolve(source), '.');
  return { root, cloning: performance.now() - start };
}

/** Runs a mission in which each feature writes one file, and the first also searches the repository. */
export async function mission(root, features, { flags = [], folder = 'out' } = {}) {
  const ids = Array.from({ length: features }, (_, index) => index + 1);
  const proven = ids.filter((id) => id % FEATURES_A_MILESTONE === 0 || id === features);
  const plan = scratchFolder({
    'contract.md': proven
      .map((id) => `### VAL-${id}: Part ${id} is written\nCheck: \`test -f ${folder}/${id}.txt\`\n`)
      .join('\n'),
    'features.json': ids.map((id) => ({
      id: `part-${id}`,
      milestone: `m${Math.ceil(id / FEATURES_A_MILESTONE)}`,
      description: `Write ${folder}/${id}.txt.`,
      fulfills: proven.includes(id) ? [`VAL-${id}`] : [],
    })),
  });
  // A real repository's own install and tests would be most of what is timed.
  writeFiles(root, {
    '.agent/services.yaml': 'commands:\n  test: node --test bench.test.cjs\n',
    'bench.test.cjs': "require('node:test')('runs', () => {});\n",
  });
  git(root, 'add', 'bench.test.cjs');
  git(root, 'commit', '--quiet', '--allow-empty', '-m', 'Add a test');
  git(root, 'config', 'user.name', 'Bench');
  git(root, 'config', 'user.email', 'bench@example.invalid');

  const asked = [];
  const written = new Set();
  const model = await startScriptedModel((request) => {
    model.requests.length = 0;
    if (!request.tools.includes('handoff')) return call('verdict', {});
    if (asked.push(performance.now()) === 1) return call('search', { pattern: 'file 77\\.|Array\\.fromAsync\\(1' });
    const upkeep = upkeepOf(request);
    if (upkeep) return upkeep === 'questions' ? threeLines(answersIn(request)) : { text: 'All is noted.' };
    const [, id] = request.messages.map(({ text }) => /^# Assignment: part-(\d+)/m.exec(text)).findLast(Boolean);
    if (written.has(id)) return call('handoff', { summary: `Write part ${id}` });
    written.add(id);
    return call('write', { path: `${folder}/${id}.txt`, content: `${id}\n` });
  });
  const files = ['--contract', join(plan, 'contract.md'), '--features', join(plan, 'features.json')];
  const start = performance.now();
  const running = longhaul(root, ['run', 'Write every part.', ...files, '--yes', ...flags], environmentFor(model));
  const { code, output } = await running.finally(() => model.close());
  if (code !== 0) throw new Error(`The mission did not reach done:\n${output.slice(-2000)}`);
  return { firstRequest: asked[0] - start, search: asked[1] - asked[0], plan };
}
