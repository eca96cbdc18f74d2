import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { FileDesk } from '../../../../engine/tools/tool-context';
import { PATH } from '../../../../engine/tools/read';

export const write = toolFor<FileDesk>()({
  name: 'write',
  description: 'Create a file, or replace all of its content. Folders are made as needed.',
  input: z.object({ path: z.string().describe(PATH), content: z.string() }),
  subject: ({ path }) => path,
  async run(input, desk) {
    const { path, remarks } = await desk.changeFile(input.path, { new: input.content });
    return `Wrote ${path}.${remarks}`;
  },
});
