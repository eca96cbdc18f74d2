import * as z from 'zod';
import { ownerCommand } from '../../../core/command-declaration';
import { Options } from '../../../core/options';
import { PathList } from '../../../core/owner-command';
import { DeliveredEvent } from '../schema/route';

export const THREADS_COMMANDS = [
  ownerCommand(
    'merge',
    { branch: z.string().optional() },
    {
      cli: {
        usage: 'merge [branch]',
        description: "bring a branch into the mission's worktree; by default its target, or yours",
        group: 'Review its work',
        examples: ['main'],
      },
    },
  ),

  ownerCommand(
    'push',
    { remote: z.string().optional() },
    {
      allowsLostWorktree: true,
      cli: {
        usage: 'push',
        description: "commit a finished mission's work, and push its branch",
        options: { remote: 'by default origin' },
        group: 'Review its work',
      },
    },
  ),

  // The router sends the next three: an outside event, a new budget, and the paths that another mission also changes.
  ownerCommand('deliver', DeliveredEvent.shape, { skipsPreparation: true }),
  ownerCommand(
    'budget',
    { budget: Options.pick({ maxTokens: true, maxSteps: true, maxMinutes: true }).partial() },
    { skipsPreparation: true },
  ),
  ownerCommand('overlap', { mission: z.string(), paths: PathList }, { skipsPreparation: true }),
];
