import * as z from 'zod';
import { ownerCommand } from '../../../core/command-declaration';
import { ANSWER_ARGS, PathList } from '../../../core/owner-command';
import { Scope } from '../../../core/plan';

export const SCOPE_COMMANDS = [
  // Adds to the allowed and the forbidden paths.
  ownerCommand('change_scope', { scope: Scope }, { needsWorkLeft: true }),

  // An exception also accepts any out-of-scope change to these paths that is still on disk.
  ownerCommand(
    'allow',
    { paths: PathList },
    {
      needsWorkLeft: true,
      cli: {
        usage: 'allow <path...>',
        description: 'make an exception to the scope',
        group: 'Scope and proof',
        examples: ['src/payments/README.md'],
        operands: { path: 'paths' },
      },
    },
  ),

  ownerCommand(
    'revert',
    { ...ANSWER_ARGS, paths: PathList },
    {
      checksQuestion: true,
      cli: {
        usage: 'revert <path...>',
        description: 'take back a change outside the scope',
        group: 'Scope and proof',
        examples: ['legacy/cart.js'],
        operands: { path: 'paths' },
      },
    },
  ),

  // Restores a change that the fence reverted, and allows its paths.
  ownerCommand(
    'accept',
    { evidence: z.string() },
    {
      cli: {
        usage: 'accept <patch>',
        description: 'put back a change that the fence reverted, such as E12',
        group: 'Scope and proof',
        examples: ['E12'],
        operands: { patch: 'evidence' },
      },
    },
  ),

  // The editor is saving this file, so the change is the owner's even if an agent's command is running. The save waits
  // for the reply.
  ownerCommand('report_save', { path: z.string() }, { skipsQueue: true }),

  // Lists all files with unsaved edits in one window. The report expires after UNSAVED_LAPSE_MS unless it is repeated.
  ownerCommand('report_unsaved', { window: z.string(), paths: z.array(z.string()) }, { skipsQueue: true }),
];
