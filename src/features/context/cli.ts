import { repositoryHere } from '../../hosts/cli/environment';
import { EXIT, print, printJson } from '../../hosts/cli/output';
import { command, exits, type Json } from '../../hosts/cli/program';
import { steer } from '../../hosts/cli/steer';
import { MissionView } from '../../hosts/client/mission-view';
import { contextReport } from './model/due';
import { contextPage } from './view';

export function addContextCommands(): void {
  command({
    usage: 'context [id]',
    description: 'show the context checks: three questions, with answers and grades',
    group: 'When it struggles',
    examples: ['--ask'],
  })
    .option('--ask', 'ask them again, before the next step')
    .action(exits(context));
}

async function context(id: string | undefined, flags: Json & { ask?: boolean }): Promise<number> {
  if (flags.ask) return steer(id, { type: 'ask_questions' }, flags);
  const { mission } = await MissionView.open(await repositoryHere(), id);
  if (flags.json) printJson({ id: mission.id, ...contextReport(mission), results: mission.context.results });
  else print(contextPage(mission).trimEnd());
  return EXIT.success;
}
