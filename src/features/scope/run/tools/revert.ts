import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { FileDesk } from '../../../../engine/tools/tool-context';

export const revert = toolFor<FileDesk>()({
  name: 'revert',
  description: 'Take back your change to a file outside the scope, or to a test that you were told to restore.',
  input: z.object({ path: z.string() }),
  subject: ({ path }) => path,
  run: ({ path }, desk) => desk.revertFile(path),
});
