import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { environmentFor, eventsIn, longhaul, readIn } from './cli';
import { scratchFolder, scratchRepository } from './scratch';

const FEATURES = { one: 'first', two: 'first', three: 'second', four: 'third' };

const sourceOf = (name) => `exports.value = function (input) {\n  if (input) return '${name}';\n  return '';\n};\n`;
const testOf = (name, expected = name) => `require('../count')('${name}');
require('node:test').test('${name}', () => require('assert').equal(require('../dist/${name}').value(1), '${expected}'));
`;

/**
 * Logs which command is running, in which part, and a hash of the files that it runs on. The log is in the commands' cache
 * folder, since a build that writes anywhere else outside its checkout is run again.
 */
const COUNTER = `const fs = require('fs');
module.exports = (part = '') => {
  const hash = require('crypto').createHash('sha1');
  for (const folder of ['src', 'test'])
    for (const name of fs.readdirSync(folder).sort()) hash.update(name + fs.readFileSync(folder + '/' + name));
  fs.appendFileSync(process.env.HOME + '/.cache/runs', [process.env.AS, part, hash.digest('hex').slice(0, 8)].join(' ') + '\\n');
};
`;

/**
 * Runs a mission whose commands count their own runs. It has three milestones and a test that fails from the start. It
 * waits for two approvals, is killed in its last review, and gets a fix that changes nothing. Returns how often each
 * command ran on each tree, with each test file counted by itself, and the number of installs. `files` join the project.
 */
export async function countedRuns(files = {}) {
  const folder = scratchFolder({
    'contract.md': Object.keys(FEATURES)
      .map((id) => `### VAL-${id.toUpperCase()}: ${id}\nCheck: \`AS=check node --test test/${id}.test.js\`\n`)
      .join('\n'),
    'features.json': Object.entries(FEATURES).map(([id, milestone]) => ({
      id,
      milestone,
      description: `Add ${id}.`,
      fulfills: [`VAL-${id.toUpperCase()}`],
    })),
  });
  const counted = (name) => `AS=${name} node -e "require('./count')()"`;
  const commands = {
    install: counted('install'),
    build: `${counted('build')} && cp -R src dist`,
    lint: counted('lint'),
    test: 'AS=test node --test',
  };
  const root = scratchRepository({
    ...files,
    '.gitignore': 'dist\nnode_modules\n',
    '.agent/services.yaml': { commands },
    'package.json': { name: 'counted' },
    'package-lock.json': { lockfileVersion: 3 },
    'node_modules/left/index.js': '',
    'count.js': COUNTER,
    'src/old.js': sourceOf('old'),
    'src/red.js': sourceOf('red'),
    'test/old.test.js': testOf('old'),
    'test/red.test.js': testOf('red', 'green'),
  });

  let [running, wasKilled, hasDoubted] = [undefined, false, false];
  const model = await startScriptedModel(({ tools, messages }) => {
    if (tools.includes('handoff')) return develop(messages);
    if (!tools.includes('shell')) return call('verdict', {});
    if (messages.at(-1).role !== 'tool') return call('shell', { command: 'ls dist' });
    if (hasDoubted || !messages.some(({ text }) => text.includes('milestone "third"'))) return call('verdict', {});
    if (wasKilled) hasDoubted = true;
    else wasKilled = running.child.kill('SIGKILL');
    return call('verdict', { findings: [{ kind: 'defect', path: 'src/four.js', text: 'Is it right?', evidence: [] }] });
  });
  const data = scratchFolder({ 'longhaul/allow-no-sandbox': '' });
  const cli = (...args) => (running = longhaul(root, args, { ...environmentFor(model), XDG_DATA_HOME: data }));
  const plan = ['--contract', join(folder, 'contract.md'), '--features', join(folder, 'features.json')];
  const endings = [await cli('run', 'Add four modules.', ...plan)];
  for (const command of ['approve', 'resume', 'approve', 'resume', 'resume']) endings.push(await cli(command));
  await model.close();

  const runs = new Map<string, number>();
  const homes = join(data, 'longhaul/homes');
  const lines = readIn(homes, readdirSync(homes)[0], 'packages/cache/runs').trim().split('\n');
  for (const line of lines) runs.set(line, (runs.get(line) ?? 0) + 1);
  return {
    runs,
    endings,
    events: await eventsIn(root),
    installs: lines.filter((line) => /^install/.test(line)).length,
  };
}

function develop(messages) {
  const start = messages.findLastIndex(({ text }) => /^# Assignment/m.test(text));
  const id = /^# Assignment: (\S+)/m.exec(messages[start].text)[1];
  if (!(id in FEATURES) || messages.slice(start).some(({ role }) => role === 'assistant'))
    return call('handoff', { summary: 'Done.' });
  const writes = [
    call('write', { path: `src/${id}.js`, content: sourceOf(id) }),
    call('write', { path: `test/${id}.test.js`, content: testOf(id) }),
  ];
  return { calls: writes.flatMap(({ calls }) => calls) };
}
