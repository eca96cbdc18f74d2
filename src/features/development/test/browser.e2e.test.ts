import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { hasBrowser } from '../../../../examples/shopfront-mission/machine';
import { eventsIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { scratchFolder, until } from '../../../../test/support/scratch';
import { freePort, isFree } from '../../../../test/support/server';
import { needs } from '../../../../test/support/skips';

const PAGE = `<!doctype html><h1 id="who">Loading…</h1><p role="status" id="said"></p>
<button onclick="fetch('/login').then(load)">Log in</button>
<button onclick="said.append(confirm('Delete?') ? 'deleted;' : 'kept;')">Delete</button>
<label>Orders <input type="file" onchange="this.files[0].text().then((text) => said.append(text)); fetch('/gone')"></label>
<script>const load = () => fetch('/me').then((r) => r.text()).then((text) => (who.textContent = text)); setTimeout(load, 800)</script>`;

const server = (port) => `require('http').createServer(({ url, headers }, r) => {
  if (url === '/login') r.setHeader('set-cookie', 'user=ada; HttpOnly').end();
  else if (url === '/me') setTimeout(() => r.end('Hello ' + (headers.cookie ?? 'stranger')), 700);
  else if (url === '/') r.setHeader('content-type', 'text/html; charset=utf-8').end(require('fs').readFileSync('index.html'));
  else r.writeHead(404).end();
}).listen(process.argv[2] ?? ${port}, '127.0.0.1');`;

const steps = (...list) => call('browser', { steps: list });
const cite = (id) => call('verdict', { assertions: [{ id: 'VAL-1', passed: true, evidence: [id] }] });
/** A browser has its profile among its arguments, and that is in the temporary folder. */
const hasBrowserIn = (temporary) =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).includes(`--user-data-dir=${temporary}`);

describe("Development's browser and http tools (scripted model)", () => {
  it('tries its page in a session of its own, which proves nothing to Acceptance', async function () {
    needs(this, 'a browser', hasBrowser());
    const [port, other, temporary] = [await freePort(), await freePort(), scratchFolder()];
    let developmentsVisit;
    const mission = await setUp({
      env: { TMPDIR: temporary },
      files: {
        '.agent/services.yaml': `services:\n  web: { start: node server.js, port: ${port} }\n`,
        'index.html': PAGE,
        'orders.csv': 'tea,2',
        '.env': 'TOKEN=made-up',
      },
      plan: {
        contract: '### VAL-1: A user can log in\nSurface: ui\n',
        features: [{ id: 'app', milestone: 'm1', description: 'Write server.js.', fulfills: ['VAL-1'] }],
      },
      development: inTurn(
        call('http', { url: '/me' }),
        write('server.js', server(port)),
        call('browser', { url: '/', steps: [{ action: 'click', target: 'Log in' }] }),
        steps(
          { action: 'reload' },
          { action: 'click', target: 'Delete', dialog: 'dismiss' },
          { action: 'upload', target: 'Orders', value: 'orders.csv' },
        ),
        (request) => {
          developmentsVisit = lastEvidence(request);
          return steps({ action: 'upload', target: 'Orders', value: '.env' });
        },
        shell(`(sleep 2; node server.js ${other}) &`),
        call('http', { url: `localhost:${other}/me` }),
        call('browser', { url: `localhost:${other}` }),
        call('browser', { url: '/me' }),
        handoff(),
      ),
      acceptance: async () => {
        await until(() => !hasBrowserIn(temporary));
        return call('verdict', {});
      },
      behaviour: inTurn(
        () => cite(developmentsVisit),
        call('browser', {
          url: '/',
          steps: [{ action: 'evaluate', value: 'document.querySelector("button").click()' }],
        }),
        (request) => cite(lastEvidence(request)),
        call('browser', { url: '/', fresh: true, steps: [{ action: 'click', target: 'Log in' }] }),
        (request) => cite(lastEvidence(request)),
      ),
    });
    assertExit(await mission.run('--yes'), 0);

    const [, broken, , login, later, secret, , own, , relative] = mission.requestsOf('development').map(lastText);
    assert.match(broken, /The service "web" \(E\d+\) ended:[^]*Cannot find module/);
    assert.match(login, /Started the service "web" as job E\d+[^]*heading "Hello user=ada"/);
    assert.match(later, /dismissed the confirm "Delete\?"[^]*\/gone answered 404[^]*Hello user=ada[^]*kept;tea,2/);
    assert.match(secret, /\.env cannot be uploaded: it may hold secrets/);
    assert.match(own, /Hello stranger/);
    assert.match(relative, new RegExp(`The page at http://localhost:${other}/me`));

    const [brief, borrowed, scripted, refused, afresh] = mission.requestsOf('behaviour').map(lastText);
    assert.match(brief, /as it first loads\n- heading "Hello stranger"/);
    assert.match(borrowed, /VAL-1 cannot pass without evidence from this review/);
    assert.match(scripted, /at first:\n- heading "Hello stranger"[^]*Hello user=ada/);
    assert.match(afresh, /at first:\n\[The same as E\d+ at first\][^]*Now: heading "Hello user=ada"/);
    const stored = await mission.cli('evidence', /evidence (E\d+)/.exec(afresh)[1]);
    assert.match(stored.stdout, /at first:\n- heading "Hello stranger"/);
    assert.match(refused, /really clicked or typed/);
    assert.deepEqual(await eventsIn(mission.root, 'violation_recorded'), []);
    assert.deepEqual([await isFree(port), await isFree(other), hasBrowserIn(temporary)], [true, true, false]);
  });

  it('closes the browser when the mission halts, and starts afresh once it is resumed', async function () {
    needs(this, 'a browser', hasBrowser());
    const [port, temporary] = [await freePort(), scratchFolder()];
    let pausing;
    const mission = await setUp({
      env: { TMPDIR: temporary },
      files: {
        '.agent/services.yaml': `services:\n  web: { start: node server.js, port: ${port} }\n`,
        'index.html': PAGE,
        'server.js': server(port),
      },
      plan: ONE_FILE,
      development: inTurn(
        call('browser', { url: '/', steps: [{ action: 'click', target: 'Log in' }] }),
        async () => {
          assert.ok(hasBrowserIn(temporary));
          await (pausing = mission.cli('pause'));
          return steps();
        },
        steps({ action: 'reload' }),
        call('browser', { url: '/' }),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    await mission.run('--yes');
    assertExit(await pausing, 0);
    assert.deepEqual([await isFree(port), hasBrowserIn(temporary)], [true, false]);
    assertExit(await mission.cli('resume'), 0);
    assert.match(
      allText(mission.requestsOf('development').at(-1)),
      /Hello user=ada[^]*No page is open[^]*Hello stranger/,
    );
  });

  it('offers neither tool for a plan with no web part', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(write('out.txt', 'ok\n'), handoff()) });
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(
      mission.requestsOf('development')[0].tools.filter((name) => /^(http|browser)$/.test(name)),
      [],
    );
  });
});
