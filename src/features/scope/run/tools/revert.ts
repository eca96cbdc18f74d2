import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { FileToolContext } from './file-context';

export const revert = toolFor<FileToolContext>()({
  name: 'revert',
  description: 'Take back your change to a file outside the scope, or to a test that you were told to restore.',
  input: z.object({ path: z.string() }),
  subject: ({ path }) => path,
  run: ({ path }, context) => context.revertFile(path),
});
