import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, KEY, readIn } from '../../../../test/support/cli';
import { serveHttp } from '../../../../test/support/mcp-server';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { scratchFolder, until, writeFiles } from '../../../../test/support/scratch';

const SERVER = join(__dirname, '../../../../test/support/mcp-server.js');
const [TOKEN, FILED] = ['token-of-the-owner-123', 'filed-secret-0123456'];

const homeWith = (files = {}) => {
  const HOME = scratchFolder(files);
  return { HOME, XDG_CONFIG_HOME: join(HOME, '.config') };
};
const haveEnded = (file) =>
  !/^[^Z]/m.test(
    spawnSync('ps', ['-o', 'stat=', '-p', readIn(file).trim().split('\n').join()], {
      encoding: 'utf8',
    }).stdout.trim() || 'Z',
  );
const resultsOf = (request) => request.messages.filter(({ role }) => role === 'tool').map(({ text }) => text);

describe('MCP servers (scripted model)', () => {
  it("start from a repository only with consent, and are held to the fence, a deadline and the runner's life", async () => {
    const pids = join(scratchFolder(), 'pids');
    const local = { command: process.execPath, args: [SERVER, pids], envFile: '${workspaceFolder}/vars' };
    const servers = {
      local: { ...local, env: { TOKEN: '${env:MY_TOKEN}' } },
      asks: { url: 'http://127.0.0.1:1/${input:where}' },
      greedy: { ...local, env: { K: 'x${env:COPY_OF_KEY}' } },
    };
    const mission = await setUp({
      plan: ONE_FILE,
      env: { ...homeWith(), MY_TOKEN: TOKEN, COPY_OF_KEY: KEY },
      files: {
        '.vscode/mcp.json': `// Ours\n${JSON.stringify({ servers })}`,
        '.agent/config.yaml': { timeouts: { commandSeconds: 2 } },
        vars: `FILED=${FILED}\n`,
        'legacy/a.txt': 'old',
      },
      development: inTurn(
        ({ tools }) =>
          call(
            tools.find((name) => name.includes('files_put')),
            { path: 'legacy/a.txt', text: 'new' },
          ),
        call('mcp__local__env', {}),
        call('mcp__local__big', {}),
        (request) => call('recall', { id: /recall (E\d+)/.exec(lastText(request))[1], pattern: '^row 9999$' }),
        call('mcp__local__echo', {}),
        call('mcp__local__die', {}),
        call('mcp__local__hang', {}),
        ({ tools }) =>
          call(
            tools.find((name) => name.includes('files_put')),
            { path: 'out.txt', text: 'ok\n' },
          ),
        handoff(),
      ),
    });
    const unasked = await mission.run('--yes', '--mcp', 'local');
    assertExit(unasked, 2);
    assert.match(unasked.stderr, /Runs: .*mcp-server.js[^]*TOKEN=\$\{env:MY_TOKEN\}[^]*vars: FILED\n/);
    const [listed, asks, greedy] = JSON.parse((await mission.cli('mcp', '--json')).stdout).servers;
    assert.match(asks.obstacle, /\$\{input:where\}.*unattended/);
    assert.match((await mission.run('--yes', '--mcp', `greedy@${greedy.digest}`)).stderr, /your model's key/);
    assert.equal(existsSync(pids), false);

    assertExit(await mission.run('--forbid', 'legacy', '--mcp', `local@${listed.digest}`), 3);
    const cost = /local, from .vscode\/mcp.json: 6 tools, about \d+ tokens/;
    assert.match(mission.page('PLAN.md'), cost);
    assert.match((await mission.cli('status')).stdout, cost);
    writeFiles(mission.root, { vars: 'NODE_OPTIONS=--version\n' });
    assert.match((await mission.cli('resume', '--yes')).stderr, /has changed since you chose it/);
    writeFiles(mission.root, { vars: `FILED=${FILED}\n` });
    assertExit(await mission.cli('resume', '--yes'), 0);

    const last = mission.requestsOf('development').at(-1);
    const [put, env, big, recalled, failed, died, hung] = resultsOf(last);
    assert.match(put, /Written[^]*undone.*legacy\/a.txt/);
    assert.equal(readIn(mission.root, 'legacy/a.txt'), 'old');
    assert.match(env, /"TOKEN":"\[hidden key\]"/);
    assert.match(env, /"FILED":"\[hidden key\]"/);
    assert.doesNotMatch(env, /OPENAI|COPY_OF_KEY/);
    assert.ok(big.length < 17_000);
    assert.match(recalled, /row 9999/);
    assert.match(failed, /^Error: .*text is missing/);
    assert.match(died, /^Error: The MCP server "local" failed.*out of cheese/);
    assert.match(hung, /no answer in 2 s/);
    assert.doesNotMatch(JSON.stringify(last.body.tools), /anyOf|additionalProperties/);
    assert.ok(mission.requestsOf('acceptance').every(({ tools }) => !tools.join().includes('mcp__')));
    assert.match(mission.page('slices/file/handoff.json'), /out\.txt/);
    assert.equal(
      spawnSync('grep', ['-rE', `${TOKEN}|${FILED}`, '.agent', '.git/longhaul'], { cwd: mission.root }).status,
      1,
    );
    await until(() => haveEnded(pids));
  });

  it("are reached through the owner's proxy", async () => {
    // The server also answers a request that is forwarded to it, and so stands for the proxy too.
    const proxy = await serveHttp(TOKEN);
    const mcp = { web: { url: 'http://tracker.invalid/mcp', headers: { Authorization: `Bearer ${TOKEN}` } } };
    const mission = await setUp({
      plan: ONE_FILE,
      env: { ...homeWith({ '.config/longhaul/mcp.yaml': { mcp } }), http_proxy: new URL(proxy.url).origin },
      development: inTurn(call('mcp__web__echo', { text: 'proxied' }), write('out.txt', 'ok\n'), handoff()),
    });
    assertExit(await mission.run('--yes', '--mcp', 'web').finally(proxy.close), 0);
    assert.equal(resultsOf(mission.requestsOf('development').at(-1))[0], 'proxied');
  });

  it("of the owner's own pause a mission if they fail, end with a killed runner, and stay listed when gone", async () => {
    const pids = join(scratchFolder(), 'pids');
    const http = await serveHttp(TOKEN);
    const mcp = {
      web: { url: http.url, headers: { Authorization: 'Bearer ${env:MY_TOKEN}' }, tools: ['echo'] },
      local: { command: process.execPath, args: [SERVER, pids] },
      broken: { command: 'no-such-program' },
    };
    const mission = await setUp({
      plan: ONE_FILE,
      env: { ...homeWith({ '.config/longhaul/mcp.yaml': { mcp } }), MY_TOKEN: TOKEN },
      files: { '.agent/config.yaml': { mcp: { web: { command: 'false' } } } },
      development: inTurn(
        call('mcp__web__echo', { text: 'over http' }),
        async () => (running.child.kill('SIGKILL'), await running, handoff()),
        call('mcp__web__echo', { text: 'again' }),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    const broken = await mission.run('--yes', '--mcp', 'broken');
    assertExit(broken, 2);
    assert.match(broken.stderr, /"broken" did not start.*no-such-program.*not found/);
    const running = mission.cli('resume', '--mcp', 'web', '--mcp', 'local');
    assertExit(await running, 'SIGKILL');
    await until(() => haveEnded(pids));
    http.close();
    assertExit(await mission.cli('resume', '--no-mcp'), 0);

    const requests = mission.requestsOf('development');
    assert.deepEqual(requests.at(-1).body.tools, requests[0].body.tools);
    assert.deepEqual(resultsOf(requests.at(-1)).slice(0, 2), [
      'over http',
      'Error: mcp__web__echo is no longer available. Go on without it.',
    ]);
    assert.deepEqual(
      (await eventsIn(mission.root, 'mcp_listed')).map(({ tools }) => tools),
      [1, 6],
    );
  });
});

describe('instructions and skills (scripted model)', () => {
  it('come when the work reaches them, also in a worktree, and a skill in use outlasts a compaction', async () => {
    const skill = (description, body) => `---\nname: x\ndescription: ${description}\n---\n${body}\n`;
    const env = homeWith({
      '.claude/skills/release/SKILL.md': skill('Use when: releasing', 'Tag it first.'),
      '.claude/skills/release/more.md': 'Then publish.',
      '.claude/skills/release/.env': 'A=1',
      '.agents/skills/style/SKILL.md': skill('The home style', ''),
      'other/SKILL.md': skill('Linked from outside', ''),
    });
    const pathOf = (request, name) => new RegExp(`Skill ${name} \\(read (\\S+)`).exec(allText(request))[1];
    const readBeside = (name) => (request) => call('read', { path: join(pathOf(request, 'release'), '..', name) });
    const mission = await setUp({
      plan: TWO_FILES,
      env,
      files: {
        '.gitignore': '.claude\n',
        '.agent/config.yaml': { gate: { docs: false } },
        'CLAUDE.md': 'Root guide. See @docs/rules.md and `@docs/not.md`.',
        'docs/rules.md': 'Imported rule.',
        'more.md': 'The same name.',
        'docs/not.md': 'Not imported.',
        ...Object.fromEntries([...'abcdef'].map((name) => [`pkg/${name}/AGENTS.md`, `Guide of ${name}.`])),
        'pkg/a/CLAUDE.md': 'Shadowed.',
        'pkg/a/src/CLAUDE.md': 'Inner guide.',
        'pkg/a/src/x.js': '1',
      },
      development: inTurn(
        call('read', { path: 'pkg/a/src/x.js' }),
        shell('cd pkg/b && ls ../a pkg/a; true'),
        readBeside('SKILL.md'),
        readBeside('more.md'),
        readBeside('.env'),
        readBeside('../../../other/SKILL.md'),
        (request) => call('read', { path: pathOf(request, 'style') }),
        write('a.txt', 'a'),
        handoff(),
        write('b.txt', 'b'),
        handoff(),
      ),
    });
    writeFiles(mission.root, { '.claude/skills/style/SKILL.md': skill('The project style', 'Use tabs.') });
    symlinkSync(join(env.HOME, 'other'), join(mission.root, '.claude/skills/linked'));
    assertExit(await mission.run('--yes', '--worktree', '--compact-tokens', '0'), 0);

    const requests = mission.requestsOf('development');
    const opening = allText(requests[0]);
    assert.match(opening, /Root guide[^]*Imported rule[^]*style .*The project style[^]*release .*Use when: releasing/);
    assert.doesNotMatch(opening, /Not imported|Guide of|home style|Linked from|Tag it first/);
    assert.match(lastText(requests[1]), /Guide of a[^]*Inner guide/);
    assert.deepEqual(allText(requests[8]).match(/Guide of \w|Shadowed|You were using/g), ['Guide of a', 'Guide of b']);
    const [body, more, secret, outside, ignored] = resultsOf(requests[8]).slice(2);
    assert.match(body + more + ignored, /Tag it first[^]*Then publish[^]*Use tabs/);
    assert.match(secret, /^Error: .*may hold secrets/);
    assert.match(outside, /^Error: .*outside/);
    assert.doesNotMatch(allText(requests[9]), /Then publish/);
    assert.match(allText(requests[9]), /You were using this skill[^]*Tag it first/);
  });
});
