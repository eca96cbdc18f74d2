import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventsIn, readIn, statusIn } from '../../support/cli';
import { allText, assertExit, handoff, inTurn, ONE_FILE, TWO_FILES, write } from '../../support/missions';
import { git, until, writeFiles } from '../../support/scratch';
import { plansOneFile } from '../support/scripts';
import {
  approveUntil,
  click,
  command,
  frontTab,
  openText,
  root,
  row,
  says,
  setUpHere,
  shown,
  shows,
  typeInto,
} from './editor';

const bothFiles = [write('a.txt', 'a\n'), handoff(), write('b.txt', 'b\n'), handoff()];
const has = (path) => existsSync(join(root, path));

describe('slices', () => {
  it('keeps a provisional review open until done, and starts a runner for a comment on a later slice', async () => {
    const mission = await setUpHere({
      plan: TWO_FILES,
      development: inTurn(...bothFiles, write('b.txt', 'B\n'), handoff()),
    });
    assertExit(await mission.run(), 3);
    await click('progress', /^Approve and Review Later/);
    await shows('Done');
    await row('progress', /^S1 a 1 file, waits for your review/);
    await click('progress', /^Approve Slice/);
    await row('progress', /^S1 a 1 file, approved/);

    await click('progress', /^S2 b/);
    await frontTab(/^Review S2: b/);
    // VS Code keeps the documents of earlier tests' missions open for a while.
    const { id } = await statusIn(root);
    const isSliceFile = ({ uri }) => uri.query.includes(id) && uri.path.endsWith('/b.txt');
    const { uri } = await until(() => vscode.workspace.textDocuments.find(isSliceFile));
    const box = vscode.comments.createCommentController('tests', 'Tests');
    const thread = box.createCommentThread(uri, new vscode.Range(0, 0, 0, 0), []);
    await command('addComment', { thread, text: 'Use a capital.' });
    box.dispose();
    assert.deepEqual(
      shown().remarks.map(({ text, line }) => [text, line]),
      [['Use a capital.', 1]],
    );
    await command('requestChanges', { ...(await row('progress', /^Send 1 Comment on S2/)).click.args[0], text: '' });
    assert.deepEqual(shown().remarks, []);
    await until(() => readIn(root, 'b.txt') === 'B\n' && says('Done'));
    assert.match(allText(mission.requestsOf('development')[4]), /b\.txt:1 \(b\): Use a capital\./);
  });

  it('undoes, redoes and rewinds only after a preview, never over unsaved edits, and commits on request', async () => {
    const mission = await setUpHere({ plan: TWO_FILES, development: inTurn(...bothFiles) });
    const head = git(root, 'rev-parse', 'HEAD');
    writeFiles(root, { 'large.bin': Buffer.alloc(21 << 20), '.agent/config.yaml': 'snapshots: { megabytes: 16 }\n' });
    assertExit(await mission.run('--yes'), 0);
    await shows('Done');
    await row('progress', /^1 path beyond undo large\.bin/);
    await command('commitSlices', 'sliced');
    assert.equal(git(root, 'rev-list', '--count', 'HEAD..sliced').trim(), '2');

    await command('undoSlice', 'slice S2');
    await frontTab(/^Preview: Undo S2/);
    await openText(/^b\n$/);
    assert.ok(has('b.txt'));
    await command('confirmPreview');
    assert.deepEqual([has('a.txt'), has('b.txt'), says('Paused')], [true, false, true]);
    await click('progress', /^Redo/);
    await command('confirmPreview');
    assert.equal(readIn(root, 'b.txt'), 'b\n');

    const document = await typeInto('a.txt', 0, 'my ');
    await command('rewindToHere', 'slice S1');
    await command('confirmPreview');
    assert.ok(has('a.txt'), 'over unsaved edits');
    await document.save();
    await command('confirmPreview', { force: true });
    assert.ok(has('a.txt'), 'over a conflict that the preview did not show');
    await command('confirmPreview');
    assert.ok(has('a.txt'), 'over a conflict, unforced');
    await command('confirmPreview', { force: true });
    assert.deepEqual([has('a.txt'), has('b.txt'), git(root, 'rev-parse', 'HEAD')], [false, false, head]);
    assert.equal((await eventsIn(root, 'slices_undone')).length, 2);

    await command('restoreBackup', 'a.txt');
    await frontTab(/^Preview: Restore/);
    await command('confirmPreview');
    assert.equal(readIn(root, 'a.txt'), 'my a\n');
  });

  it("works in a worktree, and applies the result to the owner's folder", async () => {
    await setUpHere({
      master: plansOneFile(),
      development: inTurn(write('out.txt', 'ok\n'), handoff()),
    });
    await command('startMissionInWorktree', ONE_FILE.features[0].description);
    await approveUntil(() => says('Done'));
    await click('progress', /^Apply to My Folder/);
    await frontTab(/^Preview: Apply/);
    assert.ok(!has('out.txt'));
    await command('confirmPreview', { remove: true });
    assert.equal(readIn(root, 'out.txt'), 'ok\n');
    assert.equal(git(root, 'worktree', 'list').trim().split('\n').length, 1);
  });
});
