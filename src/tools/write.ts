import * as z from 'zod';
import { toolFor } from '../agent/tool';
import type { FileDesk } from './desk';
import { PATH } from './read';

export const write = toolFor<FileDesk>()({
  name: 'write',
  description: 'Create a file, or replace all of its content. Folders are made as needed.',
  input: z.object({ path: z.string().describe(PATH), content: z.string() }),
  subject: ({ path }) => path,
  run: (input, desk) =>
    desk.changeFile(input.path, { new: input.content }, async (files, path) => {
      await files.write(path, input.content);
      return `Wrote ${path}.`;
    }),
});
