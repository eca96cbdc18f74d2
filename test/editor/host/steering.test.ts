import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventsIn, readIn, statusIn } from '../../support/cli';
import { allText, assertExit, call, handoff, inTurn, ONE_FILE, shell, write } from '../../support/missions';
import { scratchFolder, until } from '../../support/scratch';
import { never, plansOneFile } from '../support/scripts';
import {
  approveUntil,
  click,
  command,
  openText,
  root,
  row,
  says,
  setUpHere,
  shown,
  shows,
  startFromFile,
} from './editor';

describe('steering a mission', () => {
  it('starts from an unsaved document, pauses, takes a message, resumes at once, and stops', async () => {
    const mission = await setUpHere({ master: plansOneFile(), development: never });
    const goal = await vscode.workspace.openTextDocument({ content: '# An unsaved goal\n\nWrite out.txt.\n' });
    await startFromFile(goal.uri);
    await row('progress', /^An unsaved goal/);
    await approveUntil(() => mission.requestsOf('development').length === 1);
    await row('progress', /^Development thinking/);

    await command('pauseMission');
    assert.ok(says('Paused'));
    await command('sendMessage', 'Keep it short.');
    await command('resumeMission');
    assert.ok(says('Running 0/1'), shown().statusBar);
    assert.match(allText(await until(() => mission.requestsOf('development')[1])), /Keep it short\./);

    await command('stopMission');
    assert.ok(says('Stopped'));
    assert.equal((await statusIn(root)).status, 'stopped');
  });

  it('carries on when a question that was put off with a pause is answered', async () => {
    const mission = await setUpHere({ plan: ONE_FILE, development: never });
    assertExit(await mission.run(), 3);
    await shows('Needs you');
    await command('pauseMission');
    assert.ok(says('Paused'));
    await click('progress', /^Approve Plan/);
    assert.ok(says('Running'), shown().statusBar);
  });

  it('offers a long question in full', async () => {
    await setUpHere({
      master: () => call('ask', { question: `${'Which one? '.repeat(100)}The end.`, assumption: 'Any.' }),
    });
    await command('startMission', 'Write out.txt.');
    await click('progress', /^Read in Full/);
    assert.doesNotMatch(shown().message, /The end/);
    await openText(/The end\. Unless you say otherwise: Any\./);
  });

  it('does not let a button of an earlier question answer a later one', async () => {
    await setUpHere({ master: plansOneFile() });
    await command('startMission', 'Write out.txt.');
    const [first] = (await row('progress', /^Approve Plan/)).click.args;
    await command('reject', { ...first, text: 'Think again.' });
    await until(async () => (await row('progress', /^Approve Plan/)).click.args[0].question > first.question);
    await command('approve', first);
    assert.deepEqual(await eventsIn(root, 'plan_approved'), []);
  });

  it("reports a save, so that the owner's change to a forbidden file during an agent's command stays", async () => {
    const signals = scratchFolder();
    const waiting = shell(`touch ${signals}/begun; until test -f ${signals}/saved; do sleep 0.1; done`);
    const mission = await setUpHere({
      files: { 'legacy/old.txt': 'old\n' },
      plan: ONE_FILE,
      development: inTurn(waiting, write('out.txt', 'ok\n'), handoff()),
    });
    assertExit(await mission.run('--yes', '--detach', '--sandbox', 'off', '--forbid', 'legacy'), 0);
    await shows('Running');
    await approveUntil(() => existsSync(join(signals, 'begun')));

    const editor = await vscode.window.showTextDocument(vscode.Uri.file(join(root, 'legacy/old.txt')));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'mine and '));
    await editor.document.save();
    writeFileSync(join(signals, 'saved'), '');
    await approveUntil(() => says('Done'));
    assert.equal(readIn(root, 'legacy/old.txt'), 'mine and old\n');
    assert.deepEqual((await statusIn(root)).violations, []);
  });
});
