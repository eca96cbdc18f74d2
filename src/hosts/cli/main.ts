#!/usr/bin/env node
import { type Command, CommanderError, Option } from 'commander';
import { addMcpCommand } from '../../addons/mcp/cli';
import { executor } from '../../addons/remote/cli';
import { addRouterCommands } from '../../addons/router/cli/router';
import { addBranchCommands } from '../../addons/threads/cli';
import type { OwnerCommand } from '../../app/commands';
import { backups, restore } from '../../features/delivery/cli/backups';
import { comment, diff, type PreviewFlags, withPreview } from '../../features/delivery/cli/slices';
import { addPitfallCommands } from '../../features/pitfalls/cli/pitfalls';
import { check } from '../../features/planning/cli/check';
import { importFolder } from '../../features/planning/cli/import';
import { init } from '../../features/planning/cli/init';
import { addUpkeepCommands } from '../../features/supervision/cli/upkeep';
import { gate } from '../../features/validation/cli/gate';
import { tryCheck } from '../../features/validation/cli/try';
import { codeOf, messageOf, UserError } from '../../lib/user-error';
import { ModelError } from '../../platform/models/model';
import { doctor } from './doctor';
import { arrangeHelp } from './help';
import { evidence, log, report, status } from './inspect';
import { addMissionCommands } from './missions';
import { EXIT, tell } from './output';
import { command, exits, type Json, ofMission, program } from './program';
import { readTyped } from './read-typed';
import { resume, run, runDetached } from './run';
import { withRunOptions } from './run-options';
import { approve, type OfMission, onPaths, steer, steerFromInput } from './steer';
import { tryModel } from './try-model';

function previewed(usage: string, description: string): Command {
  return ofMission(usage, description)
    .option('-y, --yes', 'do it without asking')
    .option('-n, --dry-run', 'only show what would change');
}

function withPlanFiles(each: Command): Command {
  return each
    .option('--goal <file>', 'the goal, in Markdown')
    .option('--contract <file>', 'the contract, in Markdown')
    .option('--features <file>', 'the features, in JSON');
}

/** `[id] "text"`: with one argument, it is the text. */
function withText<Flags extends Json>(
  commandOf: (text: string, flags: Flags) => OwnerCommand,
): (first: string, second: string | undefined, flags: Flags) => Promise<void> {
  return exits((first: string, second: string | undefined, flags: Flags) =>
    steer(second === undefined ? undefined : first, commandOf(second ?? first, flags), flags),
  );
}

function plain(type: 'pause' | 'stop' | 'amend'): (id: string | undefined, flags: Json) => Promise<void> {
  return exits((id: string | undefined, flags: Json) => steer(id, { type }, flags));
}

command('init', 'draft .agent/ from what the project has')
  .option('--git', 'run "git init" if need be')
  .action(exits(init));
withPlanFiles(command('check', 'read plan files and say whether they are ready'))
  .option('--services <file>', 'the commands and services, in YAML')
  .action(exits(check));
command('import <folder>', 'copy a mission from a .factory/ folder, or a plain .agent/ one').action(
  exits(importFolder),
);
withRunOptions(withPlanFiles(program.command('run [goal]').description('start a mission'))).action(exits(run));
withRunOptions(program.command('resume [id]').description('carry a mission on')).action(exits(resume));
command('status [id]', 'show where a mission stands').action(exits(status));
command('log [id]', 'show what happened')
  .option('--all', 'also each tool call and command')
  .option('-f, --follow', 'go on for as long as the runner lives')
  .action(exits(log));
addMissionCommands();
command('report [id]', "print a mission's report").action(exits(report));
command('evidence <evidence> [id]', "print a recorded command's output (E12), or a refused change (P3)")
  .option('--patch', 'print instead what was undone after it, for "git apply"')
  .action(exits(evidence));
command('approve [id]', 'say yes to the open question')
  .option('--provisional', 'go on while the first slice waits for your review')
  .option('--ask-commands', 'with no sandbox, ask before a command outside the safe list')
  .option('--always', 'allow such commands for the rest of the mission')
  .action(exits(approve));
command('reject <id-or-why> [why]', 'say no to the open question, or answer it in your own words')
  .alias('answer')
  .usage('[options] [id] "why"')
  .option('--undo', 'for a slice: rewind it and have it done again, rather than revised')
  .action(withText((text, { undo }: Json & { undo?: boolean }) => ({ type: 'reject', text, undo })));
command('say <id-or-text> [text]', 'send the agents a message')
  .usage('[options] [id] "text"')
  .action(withText((text) => ({ type: 'say', text })));
command('pause [id]', 'pause a mission').action(plain('pause'));
command('stop [id]', 'stop a mission; its changes stay').action(plain('stop'));
ofMission('diff [slice]', "show a slice's changes; by default the one under review, or the latest")
  .option('--whole', 'for a revision, also the slice that it revises')
  .option('--strays', 'show instead the changes outside the scope')
  .action(exits(diff));
ofMission('comment <text>', 'ask for changes to a slice, without stopping the mission')
  .option('--slice <slice>', 'by default the one under review, or the latest')
  .option('--at <path:line>', 'the line that it is about')
  .action(exits(comment));
for (const [name, description] of [
  ['undo', "take a slice's changes back; by default the latest"],
  ['rewind', 'take back a slice and every later one'],
] as const) {
  previewed(name === 'undo' ? 'undo [slice]' : 'rewind <slice>', description)
    .option('--force', 'also overwrite later edits that are in the way')
    .action(
      exits((slice: string | undefined, flags: PreviewFlags & { force?: boolean }) =>
        withPreview({ type: 'undo', slice, rewind: name === 'rewind', force: flags.force }, flags),
      ),
    );
}
previewed('redo', 'take back the latest undo or rewind').action(
  exits((flags: PreviewFlags) => withPreview({ type: 'redo' }, flags)),
);
ofMission('backups [path]', 'list the versions of your files that the mission has replaced').action(exits(backups));
previewed('restore <backup>', "bring back a backup, such as B3, or a path's latest")
  .option('--as <path>', 'put it there, and leave the file as it is')
  .action(exits(restore));
previewed('apply', "bring a worktree's result to your folder")
  .option('--remove', 'then remove the worktree')
  .action(
    exits((flags: PreviewFlags & { remove?: boolean }) => withPreview({ type: 'apply', remove: flags.remove }, flags)),
  );
ofMission('commit [branch]', 'make a new branch with one commit for each slice').action(
  exits((branch: string | undefined, flags: OfMission) => steer(flags.mission, { type: 'commit', branch }, flags)),
);
ofMission('allow <path...>', 'make an exception to the scope').action(exits(onPaths('allow')));
ofMission('forbid <path...>', 'add to the forbidden paths').action(exits(onPaths('forbid')));
ofMission('revert <path...>', 'take back a change outside the scope').action(exits(onPaths('revert')));
ofMission('accept <patch>', 'put back a change that the fence undid, such as E12').action(
  exits((evidence: string, flags: OfMission) => steer(flags.mission, { type: 'accept', evidence }, flags)),
);
ofMission('waive <assertion> <reason>', 'let the mission finish without proving an assertion').action(
  exits((assertion: string, reason: string, flags: OfMission) =>
    steer(flags.mission, { type: 'waive', assertion, reason }, flags),
  ),
);
ofMission('exclude <test...>', 'do not hold a test that failed before the mission against a check').action(
  exits((tests: string[], flags: OfMission) => steer(flags.mission, { type: 'exclude', tests }, flags)),
);
ofMission('try <assertion>', "run one assertion's check on the present tree, recording nothing")
  .option('--contract <file>', 'take the check from this file, or with "-" from standard input')
  .action(exits(tryCheck));
command('amend [id]', "take in your edits to an approved plan's files").action(plain('amend'));
command('gate [id]', 'run the completion gate now, on the present tree')
  .addOption(new Option('--settings-on-input').hideHelp())
  .action(exits(gate));
addBranchCommands();
addUpkeepCommands();
addPitfallCommands();
addMcpCommand();
addRouterCommands();
command('doctor', 'check git, the sandbox, the browser and the model')
  .option('--machine <name>', 'check that machine, its sandbox and its browser')
  .action(exits(doctor));
program
  .command('executor [folder]')
  .description('serve a repository to a runner on another machine')
  .action(exits(executor));
program.command('runner', { hidden: true }).action(exits(runDetached));
program.command('read-typed', { hidden: true }).action(exits(readTyped));
program.command('try-model', { hidden: true }).option('--list').action(exits(tryModel));
program.command('obey <id>', { hidden: true }).action(exits(steerFromInput));
arrangeHelp(program);

// A reader that has left, such as `head` or the host of a detached runner, must not end a mission. Nor must a log on a full disk.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!['EPIPE', 'EIO', 'ECONNRESET', 'ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '')) throw error;
  });
}

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.badInput;
    return;
  }
  tell(`longhaul: ${messageOf(error)}`);
  const isInput = error instanceof UserError || (error instanceof ModelError && error.kind === 'configuration');
  process.exitCode = isInput ? EXIT.badInput : EXIT.notDone;
});
