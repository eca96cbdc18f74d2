import { Option } from 'commander';
import { Role } from '../../../core/conversation';
import { repositoryHere } from '../../../hosts/cli/here';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import { command, exits, type Json, ofMission } from '../../../hosts/cli/program';
import { canAsk, confirm } from '../../../hosts/cli/prompt';
import { type OfMission, report, steer, targetOf } from '../../../hosts/cli/steer';
import { MissionView } from '../../../hosts/client/mission-view';
import { contextReport } from '../../context/model/due';
import { contextPage } from '../../context/view/context-page';
import { notesLack } from '../../notes/model/lack';

/** The commands on Development's context, and the rungs of the ladder that the owner can call. */
export function addUpkeepCommands(): void {
  command('compact [id]', "compact Development's context when its slice has ended")
    .option('--now', 'before its next step instead')
    .action(
      exits((id: string | undefined, flags: Json & { now?: boolean }) =>
        steer(id, { type: 'compact', now: flags.now }, flags),
      ),
    );
  command('context [id]', 'show the three questions, their answers and their grades')
    .option('--ask', 'ask them again, before the next step')
    .action(exits(context));
  command('restart [id]', 'give Development a new conversation from the notes, after showing what they lack')
    .option('-y, --yes', 'do it without asking')
    .option('-n, --dry-run', 'only show what the notes lack')
    .action(exits(restart));
  for (const [action, description] of [
    ['advisor', 'get Development a second opinion'],
    ['committee', 'get Development three independent analyses, merged'],
  ] as const) {
    ofMission(`${action} [question]`, description).action(
      exits((text: string | undefined, flags: OfMission) =>
        steer(flags.mission, { type: 'recover', rung: action, text }, flags),
      ),
    );
  }
  ofMission('reassign [model]', 'hand a role to another model of the same endpoint')
    .addOption(new Option('--role <role>', 'by default development').choices(Role.options))
    .action(
      exits((model: string | undefined, flags: OfMission & { role?: Role }) =>
        steer(flags.mission, { type: 'recover', rung: 'reassign', model, role: flags.role }, flags),
      ),
    );
}

async function context(id: string | undefined, flags: Json & { ask?: boolean }): Promise<number> {
  if (flags.ask) return steer(id, { type: 'ask_questions' }, flags);
  const { mission } = await MissionView.open(await repositoryHere(), id);
  if (flags.json) printJson({ id: mission.id, ...contextReport(mission), results: mission.context.results });
  else print(contextPage(mission).trimEnd());
  return EXIT.success;
}

async function restart(id: string | undefined, flags: Json & { yes?: boolean; dryRun?: boolean }): Promise<number> {
  const target = await targetOf(id);
  const lacks = notesLack(target.view.mission);
  const text =
    lacks.length > 0
      ? `The notes lack:\n${lacks.map((each) => `- ${each}`).join('\n')}`
      : 'The notes lack nothing that Longhaul can see.';
  if (flags.dryRun && flags.json) printJson({ id: target.view.mission.id, lacks });
  else (flags.json ? tell : print)(text);
  if (flags.dryRun) return EXIT.success;
  if (lacks.length > 0 && !flags.yes) {
    if (!canAsk()) {
      tell(
        'Nothing was changed. Add --yes to restart all the same, or have them noted first with "longhaul compact --now".',
      );
      return EXIT.waiting;
    }
    if (!(await confirm('Restart all the same?'))) return EXIT.notDone;
  }
  return report(target, await target.send({ type: 'recover', rung: 'restart' }), flags);
}
