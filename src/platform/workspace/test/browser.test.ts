import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { scratchFolder, until } from '../../../../test/support/scratch';
import { needs } from '../../../../test/support/skips';
import { findBrowser } from '../browser/find-browser';
import type { BrowserStep } from '../workspace';
import { fresh, KEY, refuses, withEnvironment } from './open';
import { freePort, never, serve } from './servers';

const PROJECT = join(__dirname, '../../../..');

const SHOP = `<!doctype html><h1>Shop ${KEY}</h1>
<label>Name <input id="who"></label> <input placeholder="Search" onkeydown="event.key == 'Enter' && say('sought')">
<label>Size <select id="size"><option value="s">Small<option value="l">Large</select></label>
<label><input type="checkbox" id="gift"> Gift</label>
<button onclick="fetch('/missing').then(() => say([who.value, size.value, gift.checked]))">Add to "cart"</button>
<button onclick="say('first')">Remove</button> <button onclick="confirm('Sure?') && say('second')">Remove</button>
<button disabled>Pay</button> <b class="odd" onclick="console.error('logged'); undefinedName()">Odd</b>
<a href="/away" target="_blank">New tab</a> <a href="/help" target="_blank">Help</a>
<p role="status" id="said"></p><script>const say = (text) => said.append(text + ';')</script>`;

describe('a visit in the browser', () => {
  let workspace: ReturnType<typeof fresh>;
  let server: Awaited<ReturnType<typeof serve>>;
  let asked: string[];
  before(async function () {
    workspace = fresh();
    server = await serve(({ url = '' }, response) => {
      asked.push(url);
      response.setHeader('content-type', 'text/html');
      // This server under a name that does not count as loopback.
      if (url === '/away') response.writeHead(302, { location: `http://away.localhost:${server.port}/left` }).end();
      else if (url === '/') response.end(SHOP);
      else if (url === '/restless') response.end(`${SHOP}<script>onload = () => (location = '/away')</script>`);
      else if (url === '/help') response.end('<h1>Help page</h1>');
      else if (url !== '/silent') response.writeHead(404).end('No');
    });
    needs(this, 'a browser', 'name' in (await workspace.browser()));
  });
  beforeEach(() => (asked = []));
  after(() => server.close());

  type Step = [action: BrowserStep['action'], target?: string, value?: string];
  const visit = (steps: Step[], { url = server.url, timeoutSeconds = 55, signal = never } = {}) =>
    workspace.browse(
      { url, steps: steps.map(([action, target, value]) => ({ action, target, value })), timeoutSeconds },
      signal,
    );
  /** A browser has its profile among its arguments, and that is in the temporary folder. */
  const isGone = (temporary: string) =>
    !execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).includes(temporary) &&
    !readdirSync(temporary).some((name) => name.startsWith('playwright'));

  it('does its steps up to the first error, and records the page and its problems', async () => {
    const trace = await visit([
      ['fill', 'Name', 'Ada'],
      ['select', 'combobox "Size"', 'Large'],
      ['check', '- checkbox "gift"'],
      ['click', String.raw`button "Add to \"cart\""`],
      ['wait', 'status: Ada,l,true'],
      ['press', 'Search', 'Enter'],
      ['click', 'button "Remove" [2]'],
      ['click', 'b.odd'],
      ['click', 'Remove'],
      ['click', 'Help'],
    ]);
    assert.deepEqual(
      trace.steps.flatMap(({ error }) => error ?? []),
      ['2 elements match. Add the position of the one you mean: Remove [1]'],
    );
    assert.deepEqual([trace.steps.length, trace.interactions, trace.url], [9, 7, `${server.url}/`]);
    assert.equal(trace.steps[6]?.text, 'click button "Remove" [2], accepted the confirm "Sure?"');
    assert.match(trace.before, /heading "Shop \[hidden key\]".*- status$/s);
    assert.match(trace.after, /status: Ada,l,true;sought;second;/);
    assert.deepEqual(trace.problems, [
      `GET ${server.url}/missing answered 404`,
      'Console error: logged',
      'Uncaught error: undefinedName is not defined',
    ]);
    assert.equal(Buffer.from(trace.screenshot).toString('latin1', 1, 4), 'PNG');
  });

  it('follows a new tab, counts no step without an element, and opens no file', async () => {
    const file = `file://${join(scratchFolder({ 'page.html': 'Private' }), 'page.html')}`;
    const trace = await visit([
      ['press', undefined, 'Escape'],
      ['click', 'Help'],
      ['wait', 'Help page'],
      ['goto', file],
    ]);
    assert.deepEqual([trace.interactions, trace.url], [1, `${server.url}/help`]);
    assert.match(trace.steps[3]!.error!, /not an http or https URL/);
    await refuses(visit([], { url: file }), /not an http or https URL/);
  });

  it('says that an element is not there', async () => {
    const { steps, interactions } = await visit([['click', 'button "Add"']], { timeoutSeconds: 8 });
    assert.match(steps[0]!.error!, /^No visible element matches/);
    assert.equal(interactions, 0);
  });

  it('does not leave loopback by a redirect, in its tab or in a new one', async () => {
    const { steps, url, problems } = await visit([['click', 'New tab']], { url: `${server.url}/restless` });
    for (const told of [problems[0], steps[0]?.error]) assert.match(told!, /tried to go to http:\/\/away\.localhost/);
    assert.equal(url, `${server.url}/restless`);
    assert.ok(!asked.includes('/left'));
  });

  it('refuses a page that cannot be opened, and a browser that cannot be used', async () => {
    await refuses(visit([], { url: `http://localhost:${await freePort()}` }), /could not be opened.*REFUSED/);
    await withEnvironment({ LONGHAUL_BROWSER: workspace.root }, async () => {
      assert.ok('missing' in (await workspace.browser()));
      await refuses(visit([]), /LONGHAUL_BROWSER/);
    });
  });

  it('closes the browser on abort', async () => {
    const [abort, temporary] = [new AbortController(), scratchFolder()];
    await withEnvironment({ TMPDIR: temporary }, async () => {
      const visiting = visit([], { url: `${server.url}/silent`, signal: abort.signal });
      await until(() => asked.includes('/silent'));
      abort.abort(new Error('Stopped'));
      await assert.rejects(visiting, /Stopped/);
    });
    await until(() => isGone(temporary));
  });

  it('works from two bundles with nothing beside them, and closes the browser when the runner is killed', async () => {
    const [copy, temporary] = [scratchFolder(), scratchFolder()];
    const contents = `
      import { browse } from './src/platform/workspace/browser/browse';
      const visit = (url) =>
        browse({ url, steps: [], timeoutSeconds: 55 }, { env: process.env, mask: String }, new AbortController().signal);
      visit('${server.url}/help').then(({ after }) => console.log(after)).then(() => visit('${server.url}/silent'));`;
    buildSync({
      stdin: { contents, resolveDir: PROJECT },
      bundle: true,
      platform: 'node',
      outfile: join(copy, 'cli.js'),
    });
    copyFileSync(join(PROJECT, 'dist/browser.js'), join(copy, 'browser.js'));
    const env = { ...process.env, TMPDIR: temporary, NODE_PATH: '' };
    const runner = spawn(process.execPath, ['cli.js'], { cwd: copy, env, stdio: ['ignore', 'pipe', 'inherit'] });
    try {
      assert.match(String(await once(runner.stdout, 'data')), /heading "Help page"/);
      await until(() => asked.includes('/silent'));
      assert.ok(!isGone(temporary));
    } finally {
      runner.kill('SIGKILL');
    }
    await until(() => isGone(temporary));
  });
});

describe('finding a browser', () => {
  const windows = { ProgramFiles: 'C:\\PF', 'ProgramFiles(x86)': 'C:\\PF86', LOCALAPPDATA: 'C:\\Local' };
  const machines: [NodeJS.Platform, NodeJS.ProcessEnv, files: string[], name?: string][] = [
    ['linux', { PATH: '/bin' }, ['/bin/chromium', '/opt/google/chrome/chrome'], 'Chromium'],
    ['linux', { PATH: '/bin' }, ['/bin/google-chrome', '/bin/chromium'], 'Chrome'],
    ['linux', {}, ['/opt/microsoft/msedge/msedge'], 'Edge'],
    ['linux', { PATH: 'bin' }, ['bin/chromium']],
    ['linux', { LONGHAUL_BROWSER: '/my/browser' }, ['/my/browser', '/usr/bin/chromium'], 'browser'],
    ['linux', { LONGHAUL_BROWSER: 'brave', PATH: '/bin' }, ['/bin/brave'], 'brave'],
    ['linux', { LONGHAUL_BROWSER: '/gone' }, ['/usr/bin/chromium']],
    ['darwin', {}, ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'], 'Chrome'],
    ['darwin', { HOME: '/Users/a' }, ['/Users/a/Applications/Chromium.app/Contents/MacOS/Chromium'], 'Chromium'],
    ['win32', windows, ['C:\\PF86\\Microsoft\\Edge\\Application\\msedge.exe'], 'Edge'],
    ['win32', windows, ['C:\\Local\\Google\\Chrome\\Application\\chrome.exe'], 'Chrome'],
    ['win32', { PATH: 'C:\\a;C:\\b' }, ['C:\\b\\msedge.exe'], 'Edge'],
  ];
  for (const [platform, env, files, name] of machines) {
    it(`finds ${name ?? 'none'} on ${platform} among ${files.join(', ')}`, () => {
      const found = findBrowser({ platform, env, exists: (path) => files.includes(path) });
      if (name) assert.deepEqual(found, { name, path: files[0] });
      else assert.ok('missing' in found);
    });
  }

  it('costs the other bundles nothing', () => {
    for (const bundle of ['cli.js', 'extension.js']) {
      assert.ok(!readFileSync(join(PROJECT, 'dist', bundle), 'utf8').includes('playwright-core'), bundle);
    }
  });
});
