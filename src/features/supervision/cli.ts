import { EXIT, print, printJson, tell } from '../../hosts/cli/output';
import { command, exits, type Json } from '../../hosts/cli/program';
import { canAsk, confirm } from '../../hosts/cli/prompt';
import { report, targetOf } from '../../hosts/cli/steer';
import { gapsInNotes } from '../notes/model/lack';

export function addSupervisionCommands(): void {
  command({
    usage: 'restart [id]',
    description: 'give Development a new conversation from the notes, after showing what they lack',
    group: 'When it struggles',
    after: 'compact',
    examples: ['--dry-run'],
  })
    .option('-y, --yes', 'do it without asking')
    .option('-n, --dry-run', 'only show what the notes lack')
    .action(exits(restart));
}

async function restart(id: string | undefined, flags: Json & { yes?: boolean; dryRun?: boolean }): Promise<number> {
  const target = await targetOf(id);
  const lacks = gapsInNotes(target.view.mission);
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
        'Nothing was changed. Add --yes to restart anyway, or update the notes first with "longhaul compact --now".',
      );
      return EXIT.waiting;
    }
    if (!(await confirm('Restart anyway?'))) return EXIT.notDone;
  }
  return report(target, await target.send({ type: 'recover', rung: 'restart' }), flags);
}
