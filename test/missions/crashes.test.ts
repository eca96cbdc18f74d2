import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, lastEvidence, lastText, ONE_FILE, setUp, write } from '../support/missions';
import { freePort } from '../support/server';

describe('a runner that dies (scripted model)', () => {
  it('just after the gate has its report written and its facts kept by a resume', async () => {
    const fact = 'The file is read by the nightly job.';
    const development = inTurn(call('note', { kind: 'fact', text: fact }), write('out.txt', 'ok\n'), handoff());
    const mission = await setUp({ plan: ONE_FILE, development });
    assertExit(await mission.run('--yes'), 0);
    const lines = readFileSync(mission.store('journal.jsonl'), 'utf8').split(/(?<=\n)/);
    const gate = lines.findLastIndex((line) => line.includes('"validation_finished"'));
    writeFileSync(mission.store('journal.jsonl'), lines.slice(0, gate + 1).join(''));
    for (const path of [mission.path('REPORT.md'), join(mission.root, '.agent/FACTS.md')]) rmSync(path);

    for (let time = 0; time < 2; time++) assertExit(await mission.cli('resume'), 0);
    assert.match(mission.page('REPORT.md'), /The gate passed/);
    assert.deepEqual(readIn(mission.root, '.agent/FACTS.md').match(/^- .*/gm), [`- ${fact}`]);
    assert.equal((await eventsIn(mission.root, 'facts_kept')).length, 1);
  });

  it('in a trial has Acceptance told that the services have lost their memory', async () => {
    const port = await freePort();
    const server = `let n = 0; require('http').createServer((q, r) => r.end('visit ' + ++n)).listen(${port}, '127.0.0.1');`;
    const visit = call('http', { url: '/' });
    const die = () => {
      running.child.kill('SIGKILL');
      return running.then(() => visit);
    };
    const pass = (request) =>
      call('verdict', { assertions: [{ id: 'VAL-1', passed: true, evidence: [lastEvidence(request)] }] });
    const mission = await setUp({
      files: { '.agent/services.yaml': `services:\n  web: { start: node server.js, port: ${port} }\n` },
      plan: { ...ONE_FILE, contract: '### VAL-1: It counts visits\nSurface: api\n' },
      development: inTurn(write('server.js', server), handoff()),
      behaviour: inTurn(visit, die, visit, pass),
    });
    const running = mission.run('--yes');
    assertExit(await running, 'SIGKILL');
    assertExit(await mission.cli('resume'), 0);
    const [brief, before, resumed, after] = mission.requestsOf('behaviour').map(lastText);
    assert.doesNotMatch(brief, /started anew/);
    assert.match(resumed, /VAL-1[^]*the services have been started anew/);
    for (const answer of [before, after]) assert.match(answer, /visit 1/);
  });
});
