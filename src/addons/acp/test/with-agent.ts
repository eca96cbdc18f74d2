import { join } from 'node:path';
import { eventsIn, readIn } from '../../../../test/support/cli';
import { ONE_FILE, setUp } from '../../../../test/support/missions';
import { scratchFolder, until } from '../../../../test/support/scratch';

const AGENT = join(__dirname, '../../../../test/support/scripted-agent.mjs');

export const HAND_OFF = ['tool', 'handoff', { summary: 'Done.' }];
export const FINISH = [['edit', 'out.txt', 'ok\n'], HAND_OFF];

/** A mission with the scripted agent, which has these moves in each of a role's turns. `run` makes it Development. */
export async function withAgent(script, setting = {}) {
  const folder = scratchFolder({ 'script.json': script, 'log.jsonl': '' });
  const mission = await setUp({ plan: ONE_FILE, ...setting, env: { HOME: scratchFolder(), ...setting.env } });
  const log = (key) =>
    readIn(folder, 'log.jsonl')
      .split('\n')
      .flatMap((line) => (line ? JSON.parse(line) : []))
      .filter((entry) => key in entry);
  const command = `'${process.execPath}' '${AGENT}' '${folder}'`;
  return {
    ...mission,
    log,
    folder,
    command,
    prompted: (times) => until(() => log('prompt').length === times, `prompt ${times}`),
    run: (...flags) => mission.run('--yes', '--agent', command, ...flags),
    events: (type) => eventsIn(mission.root, type),
    violations: async () =>
      (await eventsIn(mission.root, 'violation_recorded')).map(
        ({ violation }) => `${violation.path} ${violation.outcome}`,
      ),
  };
}
