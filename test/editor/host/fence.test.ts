import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { readIn } from '../../support/cli';
import { allText, assertExit, call, handoff, inTurn, lastText, ONE_FILE, shell, write } from '../../support/missions';
import { until } from '../../support/scratch';
import { heldBack, never } from '../support/scripts';
import { click, command, frontTab, openText, root, row, setUpHere, shown, shows, typeInto, uriOf } from './editor';

const problemsIn = (path) => vscode.languages.getDiagnostics(uriOf(path)).filter(({ source }) => source === 'Longhaul');
const problem = (path, pattern) =>
  until(() => problemsIn(path).find(({ message }) => pattern.test(message)), `a problem like ${pattern} in ${path}`);

async function quickFix(path, pattern, title) {
  const { range } = await problem(path, pattern);
  await vscode.workspace.openTextDocument(uriOf(path));
  const fix = await until(async () => {
    const fixes = await vscode.commands.executeCommand('vscode.executeCodeActionProvider', uriOf(path), range);
    return fixes?.find((each) => each.title === title);
  }, `the quick fix ${title}`);
  await vscode.commands.executeCommand(fix.command.command, ...fix.command.arguments);
}

describe('the fence', () => {
  it('lists what was refused and undone, and follows the owner as they accept, forbid and type', async () => {
    const mission = await setUpHere({
      files: { 'legacy/a.txt': 'a\n', 'legacy/b.txt': 'b\n', 'docs/c.txt': 'one\ntwo\n' },
      plan: ONE_FILE,
      development: inTurn(write('legacy/a.txt', 'by a tool\n'), shell('echo by a command > legacy/b.txt'), never),
    });
    assertExit(await mission.run('--yes', '--detach', '--sandbox', 'off', '--forbid', 'legacy'), 0);
    await quickFix('legacy/a.txt', /It was refused/, 'Show the Blocked Attempt');
    await openText(/^\+by a tool$/m);
    await row('progress', /^legacy\/b\.txt undone/);
    await quickFix('legacy/b.txt', /was undone/, 'Accept the Undone Change');
    assert.equal(readIn(root, 'legacy/b.txt'), 'by a command\n');
    await quickFix('legacy/a.txt', /It was refused/, 'Allow This Path');
    await until(() => problemsIn('legacy/a.txt').length + problemsIn('legacy/b.txt').length === 0);

    await command('addToForbidden', uriOf('docs'), [uriOf('docs')]);
    const document = await typeInto('docs/c.txt', 1, 'my ');
    assert.equal((await problem('docs/c.txt', /You are editing/)).range.start.line, 1);
    await document.save();
    await until(() => problemsIn('docs/c.txt').length === 0);
  });

  it('keeps agents off unsaved edits, and leaves the active editor alone while they edit twenty files', async () => {
    const many = heldBack(shell('for n in $(seq 20); do echo $n > new-$n.txt; done'));
    const mission = await setUpHere({
      files: { 'mine.txt': 'text\n' },
      plan: ONE_FILE,
      development: inTurn(many.reply, write('out.txt', 'ok\n'), write('mine.txt', 'theirs\n'), never),
    });
    const document = await typeInto('mine.txt', 0, 'my ');
    const switches = [];
    const watch = vscode.window.onDidChangeActiveTextEditor((editor) => switches.push(editor?.document.uri.path));
    try {
      assertExit(await mission.run('--yes', '--detach'), 0);
      await shows('Running');
      await until(() => many.isAsked);
      many.release();
      await shows('Unsaved mine.txt');
      assert.equal((await row('progress', /^Open mine.txt/)).click.args[0].fsPath, document.uri.fsPath);
      assert.match(lastText(await until(() => mission.requestsOf('development')[3])), /unsaved edits/);
      await row('progress', /^S1 file \d+ files?, under way/);
      assert.ok(existsSync(join(root, 'new-20.txt')));
      assert.deepEqual([switches, readIn(root, 'mine.txt')], [[], 'text\n']);
      await document.save();
      await shows('Running');
    } finally {
      watch.dispose();
      await document.save();
    }
  });

  it('says that there is no sandbox, and has answers for a command, an exception and a stray', async () => {
    const mission = await setUpHere({
      files: { 'other.txt': 'old\n' },
      plan: ONE_FILE,
      development: inTurn(
        shell('touch refused.txt'),
        write('out.txt', 'ok\n'),
        shell('cp out.txt other.txt'),
        shell('cp out.txt other.txt'),
        call('handoff', { summary: 'It needs one more file.', status: 'blocked', needs: ['more.txt'] }),
        write('more.txt', 'more\n'),
        handoff(),
      ),
    });
    assertExit(await mission.run('--sandbox', 'off', '--allow', 'out.txt'), 3);
    await until(() => /There is no sandbox/.test(shown().message));
    await click('progress', /^Approve and Ask Before Commands/);
    await command('reject', { ...(await row('progress', /^Refuse/)).click.args[0], text: '' });
    await click('progress', /^Always Allow cp/);
    await click('progress', /^Allow $/);
    await until(async () => {
      if (/waits for your review/.test(shown().message)) await command('approveSlice');
      return /out-of-scope changes: other\.txt/.test(shown().message);
    }, 'the question about the out-of-scope change');
    await click('progress', /^Show Changes/);
    await frontTab(/^Changes Outside the Scope/);
    await click('progress', /^Revert/);
    await shows('Done');
    assert.match(allText(mission.requestsOf('development')[1]), /The owner said: Find another way/);
    assert.deepEqual([readIn(root, 'other.txt'), readIn(root, 'more.txt')], ['old\n', 'more\n']);
    assert.ok(!existsSync(join(root, 'refused.txt')));
  });
});
