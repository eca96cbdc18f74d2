import { command, exits } from '../../../hosts/cli/program';
import { withPlanFiles } from '../../../hosts/cli/run-options';
import { check } from './check';
import { importFolder } from './import';
import { init } from './init';

export function addPlanningCommands(): void {
  command({ usage: 'init', description: 'draft .agent/ from what the project has', group: 'Start a mission' })
    .option('--git', 'run "git init" if need be')
    .action(exits(init));
  withPlanFiles(
    command({
      usage: 'check',
      description: 'read plan files and say whether they are ready',
      group: 'Start a mission',
      examples: ['--contract contract.md --features features.json', '--plan .kiro/specs/checkout'],
    }),
  )
    .option('--services <file>', 'the commands and services, in YAML')
    .action(exits(check));
  command({
    usage: 'import <folder>',
    description: 'copy a mission from a .factory/ folder, or a plain .agent/ one',
    group: 'Start a mission',
    examples: ['.factory'],
  }).action(exits(importFolder));
}
