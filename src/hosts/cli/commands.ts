import { addMcpCommand } from '../../addons/mcp/cli';
import { addRemoteCommands } from '../../addons/remote/cli';
import { addRouterCommands } from '../../addons/router/cli/router';
import { addContextCommands } from '../../features/context/cli';
import { addDeliveryCommands } from '../../features/delivery/cli/commands';
import { addPitfallCommands } from '../../features/pitfalls/cli/pitfalls';
import { addPlanningCommands } from '../../features/planning/cli/commands';
import { addProofCommands } from '../../features/proof/cli/commands';
import { addReviewCommands } from '../../features/review/cli/commands';
import { addScopeCommands } from '../../features/scope/cli/commands';
import { addSteeringCommands } from '../../features/steering/cli';
import { addSupervisionCommands } from '../../features/supervision/cli';
import { addValidationCommands } from '../../features/validation/cli/commands';
import { addAcpCommand } from '../acp/cli';
import { addDeclaredCommands } from './declared-commands';
import { doctor } from './doctor';
import { evidence, log, report, status } from './inspect';
import { addMissionCommands } from './missions';
import { command, exits, filesOption, program, subcommand } from './program';
import { readTyped } from './read-typed';
import { resume, run, runDetached } from './run';
import { withAgentOptions, withPlanFiles, withRunOptions } from './run-options';
import { steerFromInput } from './steer';
import { tryModel, tryNamedAgent } from './try-model';

/** Adds every subcommand to the program. Within a group, the help lists them in this order. */
export function addCommands(): void {
  addRunCommands();
  addMissionCommands();
  addSteeringCommands();
  addScopeCommands();
  addPlanningCommands();
  addValidationCommands();
  addProofCommands();
  addContextCommands();
  addSupervisionCommands();
  addPitfallCommands();
  addDeliveryCommands();
  addReviewCommands();
  addMcpCommand();
  addAcpCommand();
  addRemoteCommands();
  addRouterCommands();
  addDeclaredCommands();
  addHiddenCommands();
}

/** The subcommands that start a mission and show it, which involve every feature. */
function addRunCommands(): void {
  withRunOptions(
    withPlanFiles(
      subcommand({
        usage: 'run [goal]',
        description: 'start a mission',
        group: 'Start a mission',
        examples: [
          '"Move checkout to the v2 client" --forbid src/payments',
          '--goal GOAL.md --yes --detach --max-minutes 240',
          '--goal GOAL.md --contract contract.md --features features.json --worktree',
          '--plan specs/001-checkout',
        ],
      }),
    ),
  )
    .addOption(filesOption('image', 'a mock-up or a screenshot that goes with the goal; repeatable'))
    .option('--after <id>', 'follow up on a finished mission: start with its notes, and keep its assertions')
    .action(exits(run));
  withRunOptions(
    subcommand({
      usage: 'resume [id]',
      description: 'continue a paused, blocked or interrupted mission',
      group: 'Start a mission',
      examples: ['--max-minutes 600'],
    }),
  ).action(exits(resume));
  withAgentOptions(
    command({
      usage: 'doctor',
      description: 'check git, the sandbox, the browser, and each model or agent',
      group: 'Start a mission',
    }),
  )
    .option('--machine <name>', 'check that machine, its sandbox and its browser')
    .option('--allow-no-sandbox', 'check nothing, but let unattended missions on the machine run with no sandbox')
    .action(exits(doctor));
  command({
    usage: 'status [id]',
    description: 'show where a mission stands',
    group: 'Follow it',
    examples: ['--json'],
  }).action(exits(status));
  command({ usage: 'log [id]', description: 'show what happened', group: 'Follow it', examples: ['--follow', '--all'] })
    .option('--all', 'also each tool call and command')
    .option('-f, --follow', 'keep printing events until the runner exits')
    .action(exits(log));
  command({ usage: 'report [id]', description: "print a mission's report", group: 'Follow it' }).action(exits(report));
  command({
    usage: 'evidence <evidence> [id]',
    description: "print a recorded command's output (E12), or a refused change (P3)",
    group: 'Follow it',
    examples: ['E12'],
  })
    .option('--patch', 'print the changes that were reverted after it instead, for "git apply"')
    .action(exits(evidence));
}

/** The editor and the CLI itself start these as child processes. */
function addHiddenCommands(): void {
  program.command('runner', { hidden: true }).action(exits(runDetached));
  program.command('read-typed', { hidden: true }).action(exits(readTyped));
  program.command('try-model', { hidden: true }).option('--list').action(exits(tryModel));
  program.command('try-agent <name>', { hidden: true }).action(exits(tryNamedAgent));
  program.command('obey <id>', { hidden: true }).action(exits(steerFromInput));
}
