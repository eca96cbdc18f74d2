#!/usr/bin/env node
import './runner-heap';
import { CommanderError } from 'commander';
import { codeOf, messageOf, UserError } from '../../lib/user-error';
import { ModelError } from '../../platform/models/model';
import { addCommands } from './commands';
import { arrangeHelp } from './help';
import { EXIT, tell } from './output';
import { program } from './program';

addCommands();
arrangeHelp();

// A mission must survive a closed pipe (`head`, or the parent of a detached runner) and a log on a full disk.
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
