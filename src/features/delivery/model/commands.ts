import * as z from 'zod';
import { ownerCommand, WHEN } from '../../../core/command-declaration';
import { PREVIEW_ARGS } from '../../../core/owner-command';

export const DELIVERY_COMMANDS = [
  ownerCommand(
    'undo',
    {
      /** The id of a slice or of its feature. By default, the latest slice. */
      slice: z.string().optional(),
      /** Also undoes every later slice. */
      rewind: z.boolean(),
      /** Also overwrites later edits that are in the way. */
      force: z.boolean().optional(),
      ...PREVIEW_ARGS,
    },
    { startsNoRunner: true },
  ),

  ownerCommand('redo', PREVIEW_ARGS, { startsNoRunner: true }),

  ownerCommand(
    'restore',
    {
      /** A backup's id, or a path, which stands for the latest backup of each file under it. */
      backup: z.string(),
      /** Where to put the backup, leaving the file itself as it is. */
      as: z.string().optional(),
      ...PREVIEW_ARGS,
    },
    { allowsLostWorktree: true, startsNoRunner: true },
  ),

  // Brings a worktree's result to the owner's folder. `remove` then removes the worktree.
  ownerCommand(
    'apply',
    { remove: z.boolean().optional(), ...PREVIEW_ARGS },
    { allowsLostWorktree: true, startsNoRunner: true },
  ),

  ownerCommand(
    'commit',
    { branch: z.string().optional() },
    {
      allowsLostWorktree: true,
      startsNoRunner: true,
      cli: {
        usage: 'commit [branch]',
        description: 'make a new branch with one commit for each feature',
        group: 'Review its work',
        examples: ['checkout-v2'],
      },
    },
  ),

  ownerCommand(
    'switch',
    {},
    {
      allowsLostWorktree: true,
      startsNoRunner: true,
      cli: {
        usage: 'switch',
        description: 'put your folder on the branch that "commit" made, keeping your own edits',
        group: 'Review its work',
      },
      palette: { id: 'switchToBranch', title: "Switch to the Mission's Branch", when: WHEN.hasSlices },
    },
  ),

  ownerCommand(
    'trust_hooks',
    {},
    {
      allowsLostWorktree: true,
      startsNoRunner: true,
      cli: {
        usage: 'trust-hooks',
        description: 'let your git hooks run the files that the mission changed, outside the sandbox',
        group: 'Review its work',
      },
      palette: { id: 'trustHooks', title: "Let Git Hooks Run the Mission's Files", when: WHEN.hasSlices },
    },
  ),

  // Stops the mission, and removes its worktree and its own branch.
  ownerCommand(
    'discard',
    {
      reason: z.string(),
      preview: PREVIEW_ARGS.preview,
      /** From the preview that the owner confirmed. The command is refused if the worktree has changed since. */
      digest: z.string().optional(),
    },
    { skipsPreparation: true },
  ),

  // Only checks and repairs the snapshots, which the runner does before every command that needs them.
  ownerCommand('repair', {}, { allowsLostWorktree: true }),
];
