import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { FileToolContext } from './file-context';

export const revert = toolFor<FileToolContext>()({
  name: 'revert',
  description: "Take back your change to a file. The owner's changes stay.",
  input: z.object({ path: z.string(), all: z.boolean().optional().describe('Also those of earlier assignments') }),
  subject: ({ path }) => path,
  run: ({ path, all = false }, context) => context.revertFile(path, all),
});
