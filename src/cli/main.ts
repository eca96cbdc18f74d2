import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { codeOf, messageOf, Refusal } from '../domain/refusal';
import { ModelError } from '../models/model';
import { check } from './check';
import { doctor } from './doctor';
import { gate } from './gate';
import { init } from './init';
import { evidence, list, log, report, status } from './inspect';
import { EXIT, tell } from './output';
import { resume, run, runDetached } from './run';
import { withRunOptions } from './run-options';
import { steer, steerFromInput } from './steer';

const HELP = `
Examples:
  longhaul run "Move checkout to the v2 client" --forbid src/payments
  longhaul run --goal GOAL.md --yes --detach
  longhaul say "Keep the old export names"

Commands act on the repository of the current folder, and [id] defaults to its newest mission.
Set the model with OPENAI_BASE_URL, OPENAI_API_KEY and LONGHAUL_MODEL.
Exit codes: 0 done, 1 not done, 2 bad usage, input or configuration, 3 waiting for a person.`;

type Json = { json?: boolean };

const program = new Command('longhaul')
  .description('Runs long coding missions. Done means proven, whatever the model does.')
  .version(version)
  .addHelpText('after', HELP)
  .exitOverride();

/** An action's result is the exit code. */
function exits<Args extends unknown[]>(action: (...args: Args) => Promise<number>): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await action(...args);
  };
}

function command(usage: string, description: string): Command {
  return program.command(usage).description(description).option('--json', 'print JSON');
}

function withPlanFiles(each: Command): Command {
  return each
    .option('--goal <file>', 'the goal, in Markdown')
    .option('--contract <file>', 'the contract, in Markdown')
    .option('--features <file>', 'the features, in JSON');
}

/** `[id] "text"`: with one argument, it is the text. */
function withText(type: 'say' | 'reject'): (first: string, second: string | undefined, flags: Json) => Promise<void> {
  return exits((first: string, second: string | undefined, flags: Json) =>
    steer(second === undefined ? undefined : first, { type, text: second ?? first }, flags),
  );
}

function plain(type: 'approve' | 'pause' | 'stop'): (id: string | undefined, flags: Json) => Promise<void> {
  return exits((id: string | undefined, flags: Json) => steer(id, { type }, flags));
}

command('init', 'draft .agent/ from what the project has')
  .option('--git', 'run "git init" if need be')
  .action(exits(init));
withPlanFiles(command('check', 'read plan files and say whether they are ready'))
  .option('--services <file>', 'the commands and services, in YAML')
  .action(exits(check));
withRunOptions(withPlanFiles(program.command('run [goal]').description('start a mission'))).action(exits(run));
withRunOptions(program.command('resume [id]').description('carry a mission on')).action(exits(resume));
command('status [id]', 'show where a mission stands').action(exits(status));
command('log [id]', 'show what happened')
  .option('--all', 'also each tool call and command')
  .option('-f, --follow', 'go on for as long as the runner lives')
  .action(exits(log));
command('list', 'list the missions').action(exits(list));
command('report [id]', "print a mission's report").action(exits(report));
command('evidence <evidence> [id]', "print a recorded command's output, such as E12")
  .option('--patch', 'print instead what was undone after it, for "git apply"')
  .action(exits(evidence));
command('approve [id]', "approve the plan, or let Master's assumption stand").action(plain('approve'));
command('reject <id-or-why> [why]', "send the plan back, or answer Master's question")
  .alias('answer')
  .usage('[options] [id] "why"')
  .action(withText('reject'));
command('say <id-or-text> [text]', 'send the agents a message').usage('[options] [id] "text"').action(withText('say'));
command('pause [id]', 'pause a mission').action(plain('pause'));
command('stop [id]', 'stop a mission; its changes stay').action(plain('stop'));
command('gate [id]', 'run the completion gate now, on the present tree').action(exits(gate));
command('doctor', 'check git, the sandbox and the model').action(exits(doctor));
program.command('runner', { hidden: true }).action(exits(runDetached));
program.command('obey <id>', { hidden: true }).action(exits(steerFromInput));
program.configureHelp({ subcommandTerm: (each) => `${each.name()} ${each.usage().replace('[options]', '').trim()}` });

// A reader that has left, such as `head` or the host of a detached runner, must not end a mission.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!['EPIPE', 'EIO', 'ECONNRESET'].includes(codeOf(error) ?? '')) throw error;
  });
}

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.badInput;
    return;
  }
  tell(`longhaul: ${messageOf(error)}`);
  const isInput = error instanceof Refusal || (error instanceof ModelError && error.kind === 'configuration');
  process.exitCode = isInput ? EXIT.badInput : EXIT.notDone;
});
