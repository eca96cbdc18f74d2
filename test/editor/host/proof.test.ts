import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { statusIn } from '../../support/cli';
import { assertExit, call, handoff, inTurn, lastText, ONE_FILE, shell, write } from '../../support/missions';
import { until, writeFiles } from '../../support/scratch';
import { heldBack } from '../support/scripts';
import { click, command, openText, root, row, setUpHere, shown, shows, uriOf } from './editor';

const findingIn = (path, pattern) =>
  until(
    () =>
      vscode.languages
        .getDiagnostics(uriOf(path))
        .find(({ source, message }) => source === 'Longhaul Acceptance' && pattern.test(message)),
    `a finding like ${pattern} in ${path}`,
  );

describe('the proof', () => {
  it('makes a finding of a new error in a changed file, and not of an old one', async () => {
    const second = heldBack(shell('true'));
    const mission = await setUpHere({
      files: { 'a.json': '{\n  "old": tru,\n  "b": 1\n}\n' },
      plan: ONE_FILE,
      development: inTurn(
        call('edit', { path: 'a.json', old: '"b": 1', new: '"b": 1\n  "c": 2' }),
        second.reply,
        write('out.txt', 'ok\n'),
        handoff(),
      ),
      acceptance: () =>
        call('verdict', { findings: [{ kind: 'drift', path: 'out.txt', line: 1, text: 'Too terse.' }] }),
    });
    await vscode.window.showTextDocument(uriOf('a.json'));
    await until(() => vscode.languages.getDiagnostics(uriOf('a.json')).length === 1, "the editor's own error");
    assertExit(await mission.run('--yes', '--detach'), 0);
    await row('events', /1 new error in a\.json/);
    second.release();
    await shows('Done');
    const told = lastText(mission.requestsOf('development')[2]);
    assert.match(told, /a.json:4: The editor reports: Expected comma/);
    assert.doesNotMatch(told, /Value expected/);
    assert.equal((await findingIn('out.txt', /Too terse/)).severity, vscode.DiagnosticSeverity.Warning);
    assert.match(shown().message, /2 open doubts/);
  });

  it('lets the owner accept a changed test, waive an assertion, amend the plan and run the gate', async () => {
    const test = (value) =>
      `const test = require('node:test');\nconst assert = require('node:assert');\ntest('adds', () => {\n  assert.equal(1, ${value});\n});\n`;
    const mission = await setUpHere({
      files: { 'a.test.js': test(2), '.agent/services.yaml': 'commands: { test: node --test }\n' },
      plan: {
        contract: `${ONE_FILE.contract}\n### VAL-2: Never\nCheck: \`false\`\n`,
        features: [{ ...ONE_FILE.features[0], fulfills: ['VAL-1', 'VAL-2'] }],
      },
      development: inTurn(write('a.test.js', test(1)), write('out.txt', 'ok\n'), handoff()),
    });
    assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
    await shows('Blocked');
    await findingIn('a.test.js', /adds/);
    await command('waiveAssertion', { id: 'VAL-2', reason: 'Not this year.' });
    await click('progress', /VAL-2, waived/);
    await openText(/Reason: +Not this year/);
    await command('resumeMission');
    await click('progress', /^Accept $/);
    await shows('Done');

    writeFiles(root, {
      [mission.path('validation-contract.md').slice(root.length)]: mission
        .page('validation-contract.md')
        .replace('-qx ok', '-q ok'),
    });
    await command('amendPlan');
    await until(async () => {
      const { status, runnerPid } = await statusIn(root);
      return status === 'done' && runnerPid === null && mission.requestsOf('acceptance').length === 2;
    }, 'the amended plan to be proven');
    writeFiles(root, { 'out.txt': 'wrong\n' });
    await command('runGate');
    await row('events', /The gate failed: VAL-1: .*`grep -q ok/);
  });
});
