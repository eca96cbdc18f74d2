import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import * as vscode from 'vscode';
import { eventsIn, statusIn } from '../../support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, write } from '../../support/missions';
import { until } from '../../support/scratch';
import { approveUntil, command, openText, root, row, says, setUpHere, shown, shows, typeInto } from './editor';

const problems = () =>
  vscode.languages
    .getDiagnostics()
    .flatMap(([uri, found]) =>
      found
        .filter(({ source }) => source === 'Longhaul')
        .map(({ range, message }) => ({ file: relative(root, uri.fsPath), line: range.start.line + 1, message })),
    )
    .sort((a, b) => a.file.localeCompare(b.file));

const lens = ({ uri }, pattern, line) =>
  until(async () => {
    const lenses = await vscode.commands.executeCommand('vscode.executeCodeLensProvider', uri, 100);
    return lenses.find(({ command, range }) => pattern.test(command.title) && range.start.line === line)?.command;
  }, `a lens like ${pattern}`);

const press = (lens) => vscode.commands.executeCommand(lens.command, ...lens.arguments);

async function replace(document, old, text) {
  const [edit, start] = [new vscode.WorkspaceEdit(), document.getText().indexOf(old)];
  edit.replace(
    document.uri,
    new vscode.Range(...[start, start + old.length].map((at) => document.positionAt(at))),
    text,
  );
  assert.ok(await vscode.workspace.applyEdit(edit));
}

describe('the plan as documents', () => {
  it('marks what is typed as check would, runs and approves the typed check, and follows the chosen mission', async () => {
    const mission = await setUpHere({
      files: { 'features.json': 'Not ours.' },
      plan: ONE_FILE,
      development: inTurn(write('out.txt', 'ok\n'), handoff()),
    });
    assertExit(await mission.run(), 3);
    await shows('Needs you');
    const { id } = await statusIn(root);
    await vscode.workspace.openTextDocument(`${root}/features.json`);
    const config = await typeInto('.agent/config.yaml', 2, 'contextWindw: 9000\n');
    const contract = await typeInto(`.agent/missions/${id}/validation-contract.md`, 0, '# Ours\n\n');
    await replace(contract, 'VAL-1', 'VAL-2');
    await until(() => problems().length === 3, 'problems in three files, one of them not open');
    const typed = problems();
    await vscode.workspace.saveAll();
    const checked = JSON.parse((await mission.cli('check', '--json')).stdout).problems;
    assert.deepEqual(
      typed,
      checked.sort((a, b) => a.file.localeCompare(b.file)),
    );
    await lens(contract, /Problems to fix/, 0);

    await replace(config, 'contextWindw: 9000\n', '');
    await config.save();
    await replace(contract, 'VAL-2', 'VAL-1');
    await replace(contract, 'grep -qx', 'echo typed $((6 * 7)); grep -qx');
    await until(() => problems().length === 0, 'the problems to go');
    const before = await eventsIn(root);
    await press(await lens(contract, /Run check/, 2));
    await openText(/VAL-1 fails on this tree[^]*typed 42/);
    await lens(contract, /Your run failed/, 2);
    assert.deepEqual(await eventsIn(root), before);

    assert.ok(contract.isDirty);
    await press(await lens(contract, /Approve plan/, 0));
    assert.match((await eventsIn(root, 'plan_approved'))[0].plan.contract.assertions[0].check, /^echo typed/);
    await approveUntil(() => says('Done'));
    await lens(contract, /Passed/, 2);
    await replace(contract, 'echo typed', 'echo other');
    await lens(contract, /Differs from the approved plan/, 2);
    await replace(contract, 'echo other', 'echo typed');
    await contract.save();

    await until(async () => (await statusIn(root)).runnerPid === null);
    assertExit(await mission.cli('run', 'Do more.', ...mission.planFlags, '--worktree'), 3);
    await shows('Needs you');
    const second = await statusIn(root);
    await press(await lens(contract, /Switch to this mission/, 0));
    assert.ok(says('Done'));
    await command('archiveMission', `mission ${id} ${root}`);
    await row('progress', /^Do more/);
    assertExit(await mission.cli('delete', second.id, '--yes'), 0);
    await until(() => !shown().statusBar, 'the deleted mission to leave the window');
    assert.ok(!existsSync(second.worktree));
    await command('unarchiveMission', `mission ${id} ${root}`);
    await shows('Done');
  });
});
