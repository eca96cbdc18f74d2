import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn } from '../support/cli';
import { imagesIn, png, urlOf } from '../support/images';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  LARGE_TEXT,
  lastEvidence,
  ONE_FILE,
  setUp,
  TWO_FILES,
  write,
} from '../support/missions';
import { findChromium } from '../editor/support/programs';
import { freePort } from '../support/server';
import { needs } from '../support/skips';
import { scratchFolder } from '../support/scratch';

const [MOCK_UP, ATTACHED, LOGO, BUG, PRIVATE, PASTED] = [1, 2, 3, 4, 5, 6].map((shade) => png(40, 30, shade));
const SERVER = join(__dirname, '../support/mcp-server.js');
const reads = (...paths) => ({ calls: paths.map((path) => ({ name: 'read', args: { path } })) });

describe('images in a mission (scripted model)', () => {
  for (const wire of ['chat', 'responses', 'messages']) {
    it(`sends the owner's and the tools' images over ${wire}, through a resume and a compaction`, async () => {
      const outside = scratchFolder({ 'attached.png': ATTACHED, 'bug.png': BUG, 'private.png': PRIVATE });
      const mission = await setUp({
        plan: { ...TWO_FILES, features: TWO_FILES.features.map((each) => ({ ...each, milestone: 'both' })) },
        env: { LONGHAUL_WIRE: wire },
        files: {
          'spec/goal.md': `Do the work.\n\n![alt text](<mock up.png>) ![](gone.png) ![](../.env.png) ![](${outside}/private.png)`,
          'spec/mock up.png': MOCK_UP,
          'logo.png': LOGO,
          'notes.txt': 'Some text.',
          '.env.png': PRIVATE,
        },
        development: inTurn(
          reads('logo.png', '.env.png', 'link.png', join(outside, 'private.png'), 'notes.txt'),
          { status: 401, body: { error: { message: 'The key was revoked.' } } },
          write('a.txt', LARGE_TEXT),
          handoff(),
          write('b.txt', 'b'),
          handoff(),
        ),
        inspection: inTurn(reads('logo.png'), call('verdict', {})),
      });
      symlinkSync(join(outside, 'private.png'), join(mission.root, 'link.png'));
      const flags = ['--goal', 'spec/goal.md', '--image', join(outside, 'attached.png'), '--compact-tokens', '0'];
      const first = await mission.cli('run', '--yes', ...flags, ...mission.planFlags);
      assertExit(first, 2);
      assert.match(first.stderr, /gone.png. It does not exist[^]*It may hold secrets[^]*It is outside the repository/);

      assertExit(await mission.cli('say', 'It looks so.', '--image', join(outside, 'bug.png')), 0);
      for (const file of [
        join(mission.root, 'logo.png'),
        join(mission.root, 'spec/mock up.png'),
        join(outside, 'bug.png'),
      ])
        writeFileSync(file, png(9, 9));
      assertExit(await mission.cli('resume'), 0);

      const seen = mission.requestsOf('development').map(imagesIn);
      assert.deepEqual(seen[0], [ATTACHED, MOCK_UP].map(urlOf));
      assert.deepEqual(seen[2], [ATTACHED, MOCK_UP, LOGO, BUG].map(urlOf));
      assert.deepEqual(seen.at(-1), [ATTACHED, MOCK_UP, BUG].map(urlOf));
      assert.deepEqual(imagesIn(mission.requestsOf('acceptance')[0]), seen.at(-1));
      assert.ok(mission.requestsOf('inspection').some((each) => imagesIn(each).includes(urlOf(png(9, 9)))));
      assert.ok(!mission.model.requests.flatMap(imagesIn).includes(urlOf(PRIVATE)));
      assert.match(
        allText(mission.requestsOf('development')[1]),
        /cannot see the image gone.png[^]*\[Image: logo.png, 40x30\]/,
      );
      assert.match((await mission.cli('log')).stdout, /Said: It looks so. \[bug.png\]/);
    });
  }

  it('refuses a bad attachment, and finishes on a model that takes no images after one refusal', async () => {
    const refusal = { status: 404, body: { error: { message: 'No endpoints found that support image input' } } };
    const blind = (script) => (request) => (imagesIn(request).length > 0 ? refusal : script(request));
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'logo.png': LOGO, 'mock.png': MOCK_UP, 'text.png': 'text', 'wide.png': png(8001, 1) },
      development: blind(inTurn(reads('logo.png', 'wide.png'), write('out.txt', 'ok\n'), handoff())),
    });
    const problems = {
      'no.png': /no.png does not exist/,
      'text.png': /not a PNG/,
      'wide.png': /8001x1.*scale it down/,
    };
    for (const [file, problem] of Object.entries(problems)) {
      const refused = await mission.run('--image', file);
      assertExit(refused, 2);
      assert.match(refused.stderr, problem);
    }
    assertExit(await mission.run('--yes', '--image', 'mock.png'), 0);
    assert.equal(mission.model.requests.filter((each) => imagesIn(each).length > 0).length, 1);
    assert.match(
      allText(mission.requestsOf('development').at(-1)),
      /cannot see the image mock.png: this model takes no images[^]*cannot see the image logo.png[^]*scale it down/,
    );
    assert.equal((await eventsIn(mission.root, 'images_refused')).length, 1);
  });

  it('shows an image that a command saved in a temporary folder, but none that was there before', async () => {
    const folder = scratchFolder({});
    const [old, made] = [join(folder, 'old.png'), join(folder, 'made.png')];
    writeFileSync(old, PASTED);
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(
        call('shell', { command: `cat ${old} > ${made}; echo ok > out.txt` }),
        call('read', { path: old }),
        call('read', { path: made }),
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const last = mission.requestsOf('development').at(-1);
    assert.match(allText(last), /old\.png is outside the repository/);
    assert.deepEqual(imagesIn(last), [urlOf(PASTED)]);
  });

  it('sends an image that is pasted into GOAL.md, and those from an MCP tool and the browser', async function () {
    needs(this, 'a browser', findChromium());
    const port = await freePort();
    const page = `require('http').createServer((q, r) => r.setHeader('content-type', 'text/html').end('<button>Pay</button>' + (q.url === '/env' ? 'TOKEN=made-up-0123456789' : ''))).listen(${port}, '127.0.0.1');`;
    const HOME = scratchFolder();
    const steps = [{ action: 'click', target: 'Pay' }];
    const mission = await setUp({
      plan: { ...ONE_FILE, contract: '### VAL-1: It offers to pay\nSurface: ui\n' },
      env: { HOME, XDG_CONFIG_HOME: join(HOME, '.config') },
      files: {
        '.agent/services.yaml': `services:\n  web: { start: node server.js, port: ${port} }\n`,
        '.vscode/mcp.json': { servers: { local: { command: process.execPath, args: [SERVER, join(HOME, 'pids')] } } },
        '.env': 'TOKEN=made-up-0123456789\n',
      },
      development: inTurn(call('mcp__local__echo', { text: urlOf(LOGO) }), write('server.js', page), handoff()),
      behaviour: inTurn(
        call('browser', { url: '/env', screenshot: true }),
        call('browser', { url: '/', steps, screenshot: true }),
        (request) =>
          call('verdict', { assertions: [{ id: 'VAL-1', passed: true, evidence: [lastEvidence(request)] }] }),
      ),
    });
    const [{ digest }] = JSON.parse((await mission.cli('mcp', '--json')).stdout).servers;
    assertExit(await mission.run('--mcp', `local@${digest}`), 3);
    writeFileSync(mission.path('image.png'), PASTED);
    writeFileSync(mission.path('GOAL.md'), `${mission.page('GOAL.md')}\n![alt text](image.png)\n`);
    assertExit(await mission.cli('resume', '--yes'), 0);

    assert.deepEqual(imagesIn(mission.requestsOf('development')[1]), [PASTED, LOGO].map(urlOf));
    const last = mission.requestsOf('behaviour').at(-1);
    const screenshot = readFileSync(mission.store(`evidence/${lastEvidence(last)}.png`));
    assert.deepEqual(imagesIn(last), [PASTED, screenshot].map(urlOf));
    assert.match(allText(last), /cannot see the image E\d+.png: the page shows a secret/);
  });
});
