import assert from 'node:assert/strict';
import { APPROVED, RUNNER, timedJournal, TOOL } from '../../../../test/support/timed-journal';
import { dueSteps } from '../../../app/due-steps';
import { readMachines } from '../model/machines';

const LOST = { type: 'machine_lost', machine: 'box', reason: 'the connection closed' };
const REACHED = { type: 'machine_reached', machine: 'box' };

function onMachine(options) {
  const journal = timedJournal(options);
  journal.mission.remote.machine = { name: 'box' };
  journal.play(RUNNER, APPROVED);
  return { ...journal, due: () => dueSteps(journal.mission, journal.now()) };
}

describe('a machine that is offline', () => {
  it('is all that the mission waits for, at no cost in time', () => {
    const { mission, play, due } = onMachine({ maxMinutes: 1 });
    play(10, TOOL, LOST, 86_400);
    assert.deepEqual(due(), [{ kind: 'reach' }]);
    play(REACHED, 5, TOOL);
    assert.equal(mission.spent.milliseconds, 15_000);
    assert.deepEqual(due(), [{ kind: 'baseline' }]);
  });

  it('pauses the mission once ten commands in a row were cut', () => {
    const { play, due } = onMachine();
    for (let cut = 1; cut <= 10; cut++) {
      const [id, command] = [`E${cut}`, 'reboot'];
      play({ type: 'command_started', id, by: 'runner', command, snapshot: 'tree', confined: true }, LOST, LOST);
      if (cut === 10) break;
      assert.deepEqual(due(), [{ kind: 'reach' }]);
      play(REACHED);
      assert.deepEqual(due(), [{ kind: 'settle' }]);
      play({ type: 'command_interrupted', id, command });
    }
    assert.match(due()[0].event.reason, /dropped under 10 commands in a row/);
  });
});

describe('machines.yaml', () => {
  const read = (text, encoding) => readMachines({ name: 'machines.yaml', bytes: Buffer.from(text, encoding) });

  it('gives each name a command, however the file was saved', () => {
    const text = '\uFEFFa: ssh a longhaul executor ~/shop\r\nb:\r\n\tcommand: run b\r\n\tsilence_seconds: 5\r\n';
    const machines = [
      { name: 'a', command: 'ssh a longhaul executor ~/shop', silenceSeconds: 30 },
      { name: 'b', command: 'run b', silenceSeconds: 5 },
    ];
    for (const encoding of ['utf8', 'utf16le']) assert.deepEqual(read(text, encoding), { machines, problems: [] });
  });

  it('names the line of each mistake', () => {
    const { problems } = read('my laptop: x\nb:\n  comand: x\nc:\n  command: x\n  silenceSeconds: 0\n');
    const said = problems.map(({ line, message }) => `${line} ${message}`).join('\n');
    assert.match(
      said,
      /1 .*cannot name a machine.*\n3 .*Did you mean "command".*\n2 .*needs a command.*\n6 .*from 1 to/,
    );
  });
});
