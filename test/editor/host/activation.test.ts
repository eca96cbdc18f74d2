import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../../support/scratch';
import { extension, root, shown, uriOf } from './editor';

describe('activation', () => {
  it('sleeps in a folder without a mission, and then has every command of its manifest', async () => {
    // Files that only have the names of Longhaul's.
    writeFiles(root, { 'features.json': '[{}]', 'GOAL.md': '# Ours\n' });
    for (const name of ['features.json', 'GOAL.md']) await vscode.window.showTextDocument(uriOf(name));
    assert.equal(extension.isActive, false);
    await extension.activate();
    const { commands, menus } = extension.packageJSON.contributes;
    const declared = commands.map(({ command }) => command);
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      declared.filter((id) => !registered.includes(id)),
      [],
    );
    assert.deepEqual(
      Object.values(menus)
        .flat()
        .filter(({ command }) => !declared.includes(command)),
      [],
    );
    assert.deepEqual([shown().progress, shown().statusBar], [[], undefined]);
    assert.deepEqual(await vscode.commands.executeCommand('vscode.executeCodeLensProvider', uriOf('GOAL.md')), []);
    assert.deepEqual(readdirSync(root).sort(), ['.git', 'GOAL.md', 'features.json']);
    assert.ok(!existsSync(join(root, '.git/longhaul')));
  });
});
