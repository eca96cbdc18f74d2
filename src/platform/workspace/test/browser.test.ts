import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { scratchFolder, until } from '../../../../test/support/scratch';
import { needs } from '../../../../test/support/skips';
import { secretGlobs } from '../../../core/scope';
import { findBrowser } from '../browser/find-browser';
import type { BrowserStep } from '../web';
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

const DESK = `<!doctype html><meta charset="utf-8"><p id="data">Loading…</p><p role="status" id="said"></p>
<button onclick="document.cookie = 'user=ada'; localStorage.theme = 'dark'">Log in</button>
<button onclick="say(confirm('Sure?'))">Delete</button> <button onclick="say(prompt('Name?'))">Rename</button>
<input type="file" id="photo" hidden multiple onchange="show(this.files)"><button onclick="photo.click()">Choose</button>
<script>
const say = (text) => said.append(text + ';');
const show = async (files) => { for (const file of files) say([file.name, file.type, await file.text()]) };
if (location.search) setTimeout(() => fetch('/late').then((r) => r.text()).then((text) => (data.textContent = text)), 1500);
else data.textContent = document.cookie + '|' + localStorage.theme;
</script>`;

const EXPORTS = `<!doctype html><label>Name <input id="who"></label><p role="alert" id="said"></p>
<button onclick="said.textContent = who.value ? '' : 'Give a name'">Add</button>
<button onclick="save('a.csv', 'name,key\\nAda,${KEY}\\n' + 'x'.repeat(900))">Export</button>
<button onclick="save('b.bin', new Uint8Array([1, 0, 2]))">Backup</button> <a href="/report">Report</a>
<script>
const save = (download, part) =>
  Object.assign(document.createElement('a'), { download, href: URL.createObjectURL(new Blob([part])) }).click();
</script>`;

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
      else if (url.startsWith('/desk')) response.end(DESK);
      else if (url === '/exports') response.end(EXPORTS);
      else if (url === '/report')
        response.writeHead(200, { 'content-disposition': 'attachment; filename=r.txt' }).end('Sum');
      else if (url === '/late') setTimeout(() => response.end('3 orders'), 3500);
      else if (url === '/help') response.end('<h1>Help page</h1>');
      else if (url !== '/silent') response.writeHead(404).end('No');
    });
    needs(this, 'a browser', 'name' in (await workspace.browser()));
  });
  beforeEach(() => (asked = []));
  after(() => Promise.all([workspace.closeBrowser(), server.close()]));

  type Step = [action: BrowserStep['action'], target?: string, value?: string, dialog?: string];
  const visit = (steps: Step[], { url = server.url, session = 'one', timeoutSeconds = 55, signal = never } = {}) =>
    workspace.browse(
      {
        session,
        url: url || undefined,
        steps: steps.map(([action, target, value, dialog]) => ({ action, target, value, dialog })),
        secrets: secretGlobs([]),
        timeoutSeconds,
      },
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

  it('follows a new tab, counts a key press but no wait as an interaction, and opens no file', async () => {
    const file = `file://${join(scratchFolder({ 'page.html': 'Private' }), 'page.html')}`;
    const trace = await visit([
      ['press', undefined, 'Escape'],
      ['click', 'Help'],
      ['wait', 'Help page'],
      ['goto', file],
    ]);
    assert.deepEqual([trace.interactions, trace.url], [2, `${server.url}/help`]);
    assert.match(trace.steps[3]!.error!, /not an http or https URL/);
    await refuses(visit([], { url: file }), /not an http or https URL/);
  });

  it('keeps the page, cookies and storage within a session, and reports each problem once', async () => {
    const url = `${server.url}/desk`;
    const first = await visit(
      [
        ['click', 'Log in'],
        ['evaluate', undefined, 'console.error("once")'],
      ],
      { url },
    );
    assert.deepEqual(first.problems, ['Console error: once']);
    await refuses(visit([], { url: `http://localhost:${await freePort()}` }), /REFUSED/);
    await visit([], { url });
    const { after, problems } = await visit([['reload']], { url: '' });
    assert.match(after, /user=ada\|dark/);
    assert.deepEqual(problems, []);
    await refuses(visit([], { url: '', session: 'two' }), /No page is open/);
    assert.match((await visit([], { url, session: 'two' })).after, /\|undefined/);
  });

  it('waits for data that is asked for late and arrives slowly', async () => {
    assert.match((await visit([], { url: `${server.url}/desk?late` })).after, /paragraph: 3 orders/);
  });

  it('reports each download, with the beginning of a text', async () => {
    const { steps } = await visit(
      [
        ['click', 'Export'],
        ['click', 'Backup'],
        ['click', 'Report'],
      ],
      { url: `${server.url}/exports` },
    );
    const text = `${'name,key\nAda,[hidden key]\n'.padEnd(500, 'x')}…`;
    assert.deepEqual(
      steps.map(({ downloads, error }) => error ?? downloads),
      [
        [{ name: 'a.csv', size: 914 + KEY.length, text }],
        [{ name: 'b.bin', size: 3, text: undefined }],
        [{ name: 'r.txt', size: 3, text: 'Sum' }],
      ],
    );
  });

  it('reports what each step changed, and only the beginning of a script', async () => {
    await visit([], { url: `${server.url}/exports` });
    const { steps } = await visit(
      [
        ['click', 'Add'],
        ['fill', 'Name', 'Ada'],
        ['click', 'Add'],
        ['evaluate', undefined, `document.body.append('Done'), 1${' + 1'.repeat(99)}`],
      ],
      { url: '' },
    );
    assert.deepEqual(
      steps.map(({ change }) => change),
      [
        { replaced: 'alert: Give a name', added: '', removed: '' },
        { replaced: '', added: '', removed: '' },
        { replaced: 'alert', added: '', removed: '' },
        { replaced: '', added: 'Done', removed: '' },
      ],
    );
    assert.deepEqual([steps[3]?.text.length, steps[3]?.result], [41, '100']);
  });

  it('clicks what is only marked as disabled, and takes a table row as it shows it', async () => {
    const html = `<p>Left: 2</p><p>Sold: 0</p><button aria-disabled="true" onclick="this.append('!')">Buy</button>
      <table><tr><th>Name<th>Size<tr onclick="this.remove()"><td>Tea<td>2<tr><td>Tea<td>3<tr><td>Jam<td><button>Drop</button></table>`;
    await visit([['evaluate', undefined, `document.body.innerHTML = ${JSON.stringify(html)}`]]);
    const { steps, interactions, after } = await visit(
      [
        ['click', 'Buy'],
        ['click', 'row: "Tea", "2"'],
      ],
      { url: '' },
    );
    assert.deepEqual([steps[0]?.text, interactions], ['click Buy, which is marked as disabled', 1]);
    assert.deepEqual(
      [steps[0]?.change?.replaced, steps[1]?.change?.removed],
      ['button "Buy!" [disabled]', 'row: "Tea", "2"'],
    );
    assert.match(after, /columnheader "Size"\n +- row: "Tea", "3"\n +- row "Jam Drop":\n +- cell "Jam"\n/);
  });

  it('answers dialogs as each step says', async () => {
    const { after, steps } = await visit(
      [
        ['click', 'Delete', undefined, 'dismiss'],
        ['click', 'Delete'],
        ['click', 'Rename', undefined, 'no'],
        ['click', 'Rename', undefined, 'dismiss'],
      ],
      { url: `${server.url}/desk` },
    );
    assert.match(after, /status: false;true;no;null;/);
    assert.equal(steps[0]?.text, 'click Delete, dismissed the confirm "Sure?"');
  });

  it('evaluates scripts and sets the viewport, and counts neither as an interaction', async () => {
    const scripts = [
      'innerWidth;',
      '() => ({ a: [1] })',
      'let n = 2; n * 2',
      'const r = await fetch("/help"); return r.status',
      'document.querySelector("button").click()',
      `"${KEY}"`,
      'missing()',
    ];
    const { steps, interactions } = await visit(
      [['viewport', undefined, '375x667'], ...scripts.map((script): Step => ['evaluate', undefined, script])],
      { url: `${server.url}/desk` },
    );
    assert.deepEqual(
      steps.slice(1, -1).map(({ result }) => result),
      ['375', '{"a":[1]}', '4', '200', 'undefined', '"[hidden key]"'],
    );
    assert.match(steps.at(-1)!.error!, /missing is not defined/);
    assert.equal(interactions, 0);
    assert.match((await visit([['viewport', undefined, '0x9']], { url: '' })).steps[0]!.error!, /such as 375x667/);
  });

  it('uploads from the repository and temporary folders, to a hidden input or through a chooser', async () => {
    writeFileSync(join(workspace.root, 'a.csv'), 'one');
    const scratch = join(scratchFolder({ 'b.png': 'two' }), 'b.png');
    const { after, interactions } = await visit(
      [
        ['upload', '#photo', `a.csv\n${scratch}`],
        ['upload', 'Choose', scratch],
        ['upload', undefined, 'a.csv'],
      ],
      { url: `${server.url}/desk` },
    );
    assert.match(after, /status: a.csv,text\/csv,one;b.png,image\/png,two;b.png,image\/png,two;a.csv/);
    assert.equal(interactions, 3);
  });

  it('uploads no secret file, and nothing from elsewhere', async () => {
    const home = scratchFolder({ 'diary.txt': 'made up' });
    writeFileSync(join(workspace.root, '.env'), 'TOKEN=made-up');
    symlinkSync('.env', join(workspace.root, 'link.txt'));
    symlinkSync(join(home, 'diary.txt'), join(workspace.root, 'away.txt'));
    const refused: [string, RegExp][] = [
      ['.env', /may hold secrets/],
      ['link.txt', /may hold secrets/],
      [join(scratchFolder({ 'made-up.pem': '' }), 'made-up.pem'), /may hold secrets/],
      ['.git/config', /git's own data/],
      [join(home, 'diary.txt'), /neither in the repository nor in a temporary folder/],
      ['away.txt', /neither in the repository/],
      ['.', /not a file/],
      ['nothing.txt', /no such file/],
      ['', /needs a file's path/],
    ];
    await withEnvironment({ HOME: home }, async () => {
      for (const [path, why] of refused) await refuses(visit([['upload', '#photo', path]]), why);
    });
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
      const visiting = visit([], { url: `${server.url}/silent`, session: 'aborted', signal: abort.signal });
      await until(() => asked.includes('/silent'));
      abort.abort(new Error('Stopped'));
      await assert.rejects(visiting, /Stopped/);
    });
    await until(() => isGone(temporary));
  });

  it('works from two bundles with nothing beside them, and closes the browser when the runner is killed', async () => {
    const [copy, temporary] = [scratchFolder(), scratchFolder()];
    const contents = `
      import { Browsing } from './src/platform/workspace/browser/browse';
      const browsing = new Browsing(process.cwd(), String, () => process.env);
      const visit = (url) =>
        browsing.visit({ session: '', url, steps: [], timeoutSeconds: 55 }, new Map(), new AbortController().signal);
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
