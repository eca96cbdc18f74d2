import * as z from 'zod';
import { ownerCommand } from '../../../core/command-declaration';
import { ANSWER_ARGS, PREVIEW_ARGS } from '../../../core/owner-command';
import { Review } from '../schema/review';

export const REVIEW_COMMANDS = [
  // With no slice given, reviews the one that awaits review, or else the latest.
  ownerCommand(
    'review',
    { ...ANSWER_ARGS, shown: PREVIEW_ARGS.shown, ...Review.omit({ edits: true }).partial({ slice: true }).shape },
    { checksQuestion: true },
  ),

  // Reports all errors in a file that the editor did not show before the mission changed it. Lines count from 1.
  ownerCommand(
    'report_errors',
    { path: z.string(), errors: z.array(z.object({ line: z.number(), message: z.string() })) },
    { skipsQueue: true },
  ),
];
