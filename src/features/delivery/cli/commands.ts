import type { Command } from 'commander';
import type { CliHelp } from '../../../core/command-declaration';
import { exits, ofMission } from '../../../hosts/cli/program';
import { backups, restore } from './backups';
import { discard } from './discard';
import { diff, type PreviewFlags, withPreview } from './slices';

export function addDeliveryCommands(): void {
  ofMission({
    usage: 'diff [slice]',
    description: "show a slice's changes; by default the one under review, or the latest",
    group: 'Review its work',
    examples: ['S2', '--strays'],
  })
    .option('--whole', 'for a revision, also the slice that it revises')
    .option('--strays', 'show instead the changes outside the scope')
    .action(exits(diff));
  previewed({
    usage: 'undo [slice]',
    description: "take a slice's changes back; by default the latest",
    group: 'Review its work',
    examples: ['S3 --dry-run'],
  })
    .option('--force', 'also overwrite later edits that are in the way')
    .action(exits(undo({ rewind: false })));
  previewed({
    usage: 'rewind <slice>',
    description: 'take back a slice and every later one',
    group: 'Review its work',
    examples: ['S2'],
  })
    .option('--force', 'also overwrite later edits that are in the way')
    .action(exits(undo({ rewind: true })));
  previewed({ usage: 'redo', description: 'take back the latest undo or rewind', group: 'Review its work' }).action(
    exits((flags: PreviewFlags) => withPreview({ type: 'redo' }, flags)),
  );
  ofMission({
    usage: 'backups [path]',
    description: 'list the versions of your files that the mission has replaced',
    group: 'Review its work',
    examples: ['.env'],
  }).action(exits(backups));
  previewed({
    usage: 'restore <backup>',
    description: "bring back a backup, such as B3, or a path's latest",
    group: 'Review its work',
    examples: ['B3', '.env --as .env.old'],
  })
    .option('--as <path>', 'put it there, and leave the file as it is')
    .action(exits(restore));
  previewed({
    usage: 'apply',
    description: "bring a worktree's result to your folder",
    group: 'Review its work',
    examples: ['--remove'],
  })
    .option('--remove', 'then remove the worktree')
    .action(
      exits((flags: PreviewFlags & { remove?: boolean }) =>
        withPreview({ type: 'apply', remove: flags.remove }, flags),
      ),
    );
  ofMission({
    usage: 'discard',
    description: 'stop a mission, and remove its worktree and its own branch',
    group: 'Review its work',
    after: 'push',
  })
    .option('-y, --yes', 'do it without asking')
    .action(exits(discard));
}

/** Adds a subcommand that shows what it would change, and asks before it does. */
function previewed(help: CliHelp): Command {
  return ofMission(help)
    .option('-y, --yes', 'do it without asking')
    .option('-n, --dry-run', 'only show what would change');
}

function undo({ rewind }: { rewind: boolean }) {
  return (slice: string | undefined, flags: PreviewFlags & { force?: boolean }): Promise<number> =>
    withPreview({ type: 'undo', slice, rewind, force: flags.force }, flags);
}
