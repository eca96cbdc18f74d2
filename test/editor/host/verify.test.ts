import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { git, until, writeFiles } from '../../support/scratch';
import { command, root } from './editor';

describe('Verify This Branch', () => {
  afterEach(() => vscode.commands.executeCommand('workbench.action.closeAllEditors'));

  it('shows the result as a document, with the output of what failed', async () => {
    git(root, 'clean', '-fdxq');
    writeFiles(root, {
      'package.json': { scripts: { test: 'sh test.sh' } },
      'test.sh': 'echo The sum is wrong; exit 1\n',
    });
    await command('verifyBranch');
    const document = await until(
      () => vscode.workspace.textDocuments.find(({ uri }) => uri.path === '/This branch does not hold.md'),
      'the result',
    );
    assert.equal(document.languageId, 'markdown');
    assert.match(
      document.getText(),
      /^# This branch does not hold\n[^]*`npm test` fails[^]*## Output[^]*The sum is wrong/,
    );
  });
});
