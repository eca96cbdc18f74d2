import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { firstAllowed, openEditor } from '../../../../test/support/acp-client';
import { environmentFor, eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import { imagesIn, png, urlOf } from '../../../../test/support/images';
import { serveHttp } from '../../../../test/support/mcp-server';
import {
  allText,
  call,
  handoff,
  inTurn,
  ONE_FILE_TO_REVIEW,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { heldCommand } from '../../../../test/support/owner';
import { scratchFolder, until } from '../../../../test/support/scratch';

const planning = (features, check = 'grep -qx ok out.txt', id = 'VAL-1') => [
  call('survey', { summary: 'One file matters.' }),
  call('contract', { assertions: [{ id, title: 'The file is right', check }] }),
  call('features', { features }),
  call('propose', { summary: 'A small plan.' }),
];
const shownIn = ({ toolCall }) => toolCall.content.map(({ content }) => content?.text ?? '').join('\n');

async function started(given, ...flags) {
  const mission = await setUp(given);
  mission.model.detached = true;
  const env = environmentFor(mission.model);
  return { ...mission, env, editor: await openEditor(env, ...flags) };
}

describe('longhaul acp (scripted model)', () => {
  it("takes the SDK's client through a mission, with a question, a cancel, a reload and a follow-up", async () => {
    const [first, second] = [heldCommand(), heldCommand()];
    const mcp = await serveHttp('made-up-token-0123456789');
    const mission = await started(
      {
        files: { 'a.txt': 'a\n', '.agent/config.yaml': { prices: { scripted: { input: 1, output: 5 } } } },
        master: inTurn(
          call('ask', { question: 'Which currency?', assumption: 'Euros.' }),
          ...planning(ONE_FILE_TO_REVIEW.features),
          ...planning(
            [{ id: 'more', milestone: 'm1', description: 'More.', fulfills: ['VAL-2'] }],
            'test -f more.txt',
            'VAL-2',
          ),
        ),
        development: inTurn(
          call('mcp__docs__echo', { text: 'From the server' }),
          shell(first.command),
          write('out.txt', 'ok\n'),
          handoff('Wrote the file.'),
          shell(second.command),
          handoff(),
          write('more.txt', 'more\n'),
          handoff(),
        ),
      },
      '--sandbox',
      'off',
    );
    const { root, editor, env } = mission;
    const headers = [{ name: 'Authorization', value: 'Bearer made-up-token-0123456789' }];
    const where = { cwd: root, mcpServers: [{ type: 'http', name: 'docs', url: mcp.url, headers }] };
    const { sessionId } = await editor.request('session/new', where);

    editor.choose = () => 'answer';
    const outside = join(scratchFolder({ 'spec.txt': 'Mind the gap.' }), 'spec.txt');
    const link = (path) => ({ type: 'resource_link', name: 'a file', uri: pathToFileURL(path).href });
    const picture = { type: 'image', mimeType: 'image/png', data: png().toString('base64') };
    const asking = await editor.prompt(
      sessionId,
      'Write out.txt like',
      link(join(root, 'a.txt')),
      link(outside),
      picture,
    );
    assert.equal(asking.stopReason, 'end_turn');
    assert.match(shownIn(editor.asked[0]), /Which currency\?.*Euros/);
    const [opening] = mission.requestsOf('master');
    assert.match(allText(opening), /Write out\.txt like `a\.txt`[^]*Mind the gap\./);
    assert.deepEqual(imagesIn(opening), [urlOf(png())]);

    editor.choose = firstAllowed;
    const working = editor.prompt(sessionId, 'Yen.');
    await first.begun();
    assert.match(shownIn(editor.asked[1]), /grep -qx ok out\.txt[^]*docs, from your editor/);
    assert.match(allText(mission.requestsOf('development')[1]), /Which currency\? → Yen[^]*From the server/);
    const rival = await editor.request('session/new', { cwd: root, mcpServers: [] });
    await assert.rejects(editor.prompt(rival.sessionId, 'Another goal'), /already running in this folder/);
    await editor.cancel(sessionId);
    assert.equal((await working).stopReason, 'cancelled');
    const paused = await statusIn(root);
    assert.deepEqual([paused.status, paused.runnerPid], ['paused', null]);
    assert.equal((await eventsIn(root, 'plan_approved'))[0].unattended, true);

    editor.prompt(sessionId, 'Keep it short.').catch(() => undefined);
    await second.begun();
    const diff = { type: 'diff', path: join(root, 'out.txt'), oldText: null, newText: 'ok\n' };
    assert.deepEqual(editor.asked[2].toolCall.content.at(-1), diff);
    assert.match(allText(mission.requestsOf('development').at(-1)), /Keep it short\./);
    assert.equal(await editor.quit(), 0);
    assert.equal((await statusIn(root)).status, 'running');

    const again = await openEditor(env, '--sandbox', 'off');
    const { sessions } = await again.request('session/list', { cwd: root });
    assert.deepEqual(
      sessions.map((each) => each.sessionId),
      [sessionId],
    );
    await again.request('session/load', { ...where, sessionId });
    const statuses = () =>
      again
        .of('plan')
        .at(-1)
        .entries.map(({ status }) => status);
    assert.match(again.text('user_message_chunk'), /Write out\.txt[^]*Yen\.[^]*Keep it short\./);
    assert.deepEqual(again.of('tool_call_update')[0].content.at(-1), diff);
    assert.deepEqual(statuses(), ['completed', 'in_progress']);
    second.release();
    await until(() => again.text().includes('**Done.**'), 'the report');
    assert.deepEqual(statuses(), ['completed', 'completed']);

    const { usage: earlier, id } = await statusIn(root);
    const { stopReason, usage } = await again.prompt(sessionId, 'Add more.txt.');
    const later = await statusIn(root);
    assert.deepEqual([stopReason, later.status], ['end_turn', 'done']);
    assert.equal((await eventsIn(root, 'mission_started'))[0].follows.id, id);
    assert.equal(usage.inputTokens, earlier.inputTokens + later.usage.inputTokens);
    assert.deepEqual(again.of('usage_update').at(-1).cost, {
      amount: earlier.cost + later.usage.cost,
      currency: 'USD',
    });
    assert.doesNotMatch(readIn(root, '.git/longhaul/missions', id, 'journal.jsonl'), /made-up-token/);
    mcp.close();
  });

  it('grants no exception to a client that takes the first option that allows, and takes commands', async () => {
    const { root, editor } = await started(
      {
        master: inTurn(...planning([ONE_FILE_TO_REVIEW.features[0]])),
        development: inTurn(
          call('handoff', { summary: 'I need that file.', status: 'blocked', needs: ['locked.txt'] }),
          write('out.txt', 'ok\n'),
          handoff(),
        ),
      },
      ...['--forbid', 'locked.txt', '--max-steps', '2'],
    );
    const { sessionId } = await editor.request('session/new', { cwd: root, mcpServers: [] });
    await editor.prompt(sessionId, 'Write out.txt.');
    assert.match(editor.text(), /Not done: paused.*budget of 2 steps/);
    await assert.rejects(editor.prompt(sessionId, '/resume --max-steps many'), /must be a whole number/);
    assert.equal((await editor.prompt(sessionId, '/resume --max-steps 50')).stopReason, 'end_turn');
    assert.match(shownIn(editor.asked.at(-1)), /asks to change locked\.txt/);
    assert.equal((await statusIn(root)).status, 'waiting');
    assert.deepEqual(await eventsIn(root, 'scope_changed'), []);
    await editor.prompt(sessionId, '/approve');
    assert.equal((await statusIn(root)).status, 'done');
    assert.equal((await eventsIn(root, 'scope_changed')).length, 1);
  });

  it('offers a choice of model, and names the cause of each error', async () => {
    const { root, env } = await setUp().then((mission) => ({ ...mission, env: environmentFor(mission.model) }));
    const where = { cwd: root, mcpServers: [] };
    const editor = await openEditor({ ...env, LONGHAUL_MODEL: '' });
    await assert.rejects(editor.request('session/new', { ...where, cwd: scratchFolder() }), /not in a git repository/);
    await assert.rejects(editor.request('session/load', { ...where, sessionId: '../x' }), /has no mission/);
    const { sessionId, configOptions } = await editor.request('session/new', where);
    assert.equal(configOptions[0].category, 'model');
    await assert.rejects(editor.prompt(sessionId, 'Do it.'), /No model is set up.*LONGHAUL_MODEL/);
    const choose = (value) => editor.request('session/set_config_option', { sessionId, configId: 'model', value });
    await assert.rejects(choose('scriptd'), /Did you mean "scripted"/);
    assert.equal((await choose('scripted')).configOptions[0].currentValue, 'scripted');
    await assert.rejects(editor.prompt(sessionId, ' '), /needs a goal/);
    await assert.rejects(editor.prompt(sessionId, '/aprove'), /Did you mean "approve"/);
    await assert.rejects(
      editor.prompt(sessionId, 'See', { type: 'image', mimeType: 'image/png', data: 'AAAA' }),
      /image-2/,
    );
  });
});
