import assert from 'node:assert/strict';
import { runInHost } from './support/in-host';
import { findCodeServer } from './support/programs';

describe(`the extension host (${findCodeServer() ? 'code-server' : '@vscode/test-electron'}, scripted model)`, () => {
  it('passes the suite in test/editor/host', async function () {
    // The first run under test-electron downloads VS Code.
    this.timeout(900_000);
    const results = await runInHost();
    for (const { title, error } of results) console.log(`      ${error ? '✖' : '✔'} ${title}`);
    const failures = results.filter(({ error }) => error).map(({ title, error }) => `${title}\n${error}`);
    assert.ok(results.length > 0, 'No test ran.');
    assert.ok(failures.length === 0, failures.join('\n\n'));
  });
});
