import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { extension, shown } from './editor';

describe('activation', () => {
  it('sleeps in a folder without a mission, and then has every command of its manifest', async () => {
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
  });
});
