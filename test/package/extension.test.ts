import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readZip } from '@vscode/vsce/out/zip';
import { openExample } from '../editor/support/example';
import { VSIX } from '../editor/support/programs';
import { describeInBrowser, openWindow } from '../editor/support/window';
import { eventsIn, statusIn } from '../support/cli';
import { assertNoModulesAbove, assertNotices } from './contents';

describe('the VSIX', () => {
  /** By their paths in lower case. */
  let files;

  before(async () => {
    const entries = await readZip(VSIX, (path) => path.startsWith('extension/'));
    files = new Map([...entries].map(([path, bytes]) => [path.slice('extension/'.length), bytes]));
  });

  it('is under 4 MB, and holds no sources, maps, tests or libraries', () => {
    const { size } = statSync(VSIX);
    assert.ok(size < 4_000_000, `It is ${size} bytes.`);
    assert.deepEqual(
      [...files.keys()].filter((path) => /^(src|test|webview-ui)\/|node_modules|host-tests|\.(ts|map)$/.test(path)),
      [],
    );
  });

  it('holds each file that its manifest names', () => {
    const named = String(files.get('package.json')).match(/(?<="(\.\/)?)(dist|media)\/[^" ]+(?=")/g);
    assert.ok(named.includes('dist/extension.js'));
    assert.deepEqual(
      named.filter((path) => !files.has(path.toLowerCase())),
      [],
    );
  });

  it('has its licence, and the notices of what it bundles', () => {
    assert.match(String(files.get('license.txt')), /^MIT License/);
    assertNotices(String(files.get('dist/third-party-notices.txt')));
  });
});

describeInBrowser('the VSIX in a clean editor', () => {
  it('runs its own example to the end, with search and the browser', async () => {
    const window = await openWindow();
    // The copy lies in the editor's own folders, as the extension and its CLI do.
    const root = await openExample(window);
    assertNoModulesAbove(root);
    await window.notification('The plan waits').waitFor();
    await window.command('Longhaul: Show Progress');
    await window.approveUntil(async () => (await eventsIn(root, 'slice_started')).length > 3, 'the fourth slice');
    await window.approveUntilDone();

    const { id, status, assertions } = await statusIn(root);
    assert.equal(status, 'done');
    const store = join(root, '.git/longhaul/missions', id);
    const conversations = readdirSync(join(store, 'conversations'))
      .map((name) => readFileSync(join(store, 'conversations', name), 'utf8'))
      .join('\n');
    assert.match(conversations, /src\/checkout\/receipt\.js:\d+: .*\[\d+ matching lines in \d+ files\.\]/);
    const page = assertions.find((each) => each.id === 'VAL-PAGE-001');
    assert.equal(page?.status, 'passed');
    assert.equal(readFileSync(join(store, `evidence/${page.evidence.at(-1)}.png`)).toString('latin1', 1, 4), 'PNG');
  });
});
