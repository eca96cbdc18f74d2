import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { MAX_EVENT_ROWS } from '../../../src/hosts/vscode/views/event-rows';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, write } from '../../support/missions';
import { until, writeFiles } from '../../support/scratch';
import { approveUntil, click, command, openText, root, row, says, setUpHere, shown, shows } from './editor';

describe('following a mission', () => {
  it("takes up one from the terminal, carries on after an answer, and ignores the repository's endpoint", async () => {
    const elsewhere = await setUp();
    const mission = await setUpHere({ plan: ONE_FILE, development: inTurn(write('out.txt', 'ok\n'), handoff()) });
    const settings = { 'longhaul.baseUrl': elsewhere.model.baseUrl, 'longhaul.model': 'theirs', 'editor.tabSize': 7 };
    writeFiles(root, { '.vscode/settings.json': settings });
    await until(() => vscode.workspace.getConfiguration('editor').get('tabSize') === 7, 'the settings to be read');
    assertExit(await mission.run(), 3);
    await shows('Needs you');
    assert.match(shown().message, /^The plan waits for your approval\./);

    await click('progress', /^Approve Plan/);
    await approveUntil(() => says('Done'));
    await row('progress', /^Contract 1 of 1 passed/);
    assert.deepEqual(elsewhere.model.requests, []);
    assert.equal(mission.model.requests[0].model, 'scripted');
  });

  it('shows why one is blocked, with its pitfalls and the evidence', async () => {
    const mission = await setUpHere({
      plan: { ...ONE_FILE, contract: '### VAL-1: It says ok\nCheck: `echo not $((6 * 7)); grep -qx ok out.txt`\n' },
      development: inTurn(call('note', { kind: 'pitfall', text: 'The file is easy to forget.' }), handoff()),
    });
    assertExit(await mission.run('--yes', '--max-fix-rounds', '1'), 1);
    await shows('Blocked');
    assert.match(shown().message, /still fails after 1 fix round/);
    await row('pitfalls', /easy to forget/);
    await row('pitfalls', /VAL-1.*fix-1/);
    await click('progress', /VAL-1, failed/);
    await openText(/Status: +failed[^]*Evidence E\d+: exited with \d[^]*not 42/);
    await click('progress', /^fix-1/);
    await openText(/To fix:[^]*Development said: Done\./);

    rmSync(join(root, '.agent'), { recursive: true });
    await click('progress', /^Open Blockers/);
    await openText(/^# Blockers[^]*still fails/);
  });

  it('keeps the Events view bounded at 50,000 events, and names a damaged journal until it is restored', async () => {
    const mission = await setUpHere({ plan: ONE_FILE });
    assertExit(await mission.run(), 3);
    const journal = mission.store('journal.jsonl');
    const whole = readFileSync(journal, 'utf8');
    const { seq, at } = JSON.parse(whole.trim().split('\n').at(-1));
    const message = (_, index) =>
      JSON.stringify({ seq: seq + index + 1, at, type: 'message_sent', text: `number ${index + 1}` });
    appendFileSync(journal, `${Array.from({ length: 50_000 }, message).join('\n')}\n`);
    await row('events', /number 50000/);
    assert.equal(shown().events.length, MAX_EVENT_ROWS + 1);
    assert.equal(shown().events.at(-1).label, 'Earlier events');

    appendFileSync(journal, 'not JSON\n{}\n');
    await until(() => /this record is damaged/.test(shown().message), 'the damage to be named');
    assert.deepEqual(shown().progress, []);
    writeFileSync(journal, whole);
    await command('resumeMission');
    assert.ok(says('Needs you'));
  });
});
