import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import { PATH } from '../../../../engine/tools/read';
import type { FileToolContext } from './file-context';

export const write = toolFor<FileToolContext>()({
  name: 'write',
  description: 'Create a file, or replace all of its content. Folders are made as needed.',
  input: z.object({ path: z.string().describe(PATH), content: z.string() }),
  subject: ({ path }) => path,
  async run(input, context) {
    const { path, remarks, hint } = await context.changeFile(input.path, { new: input.content });
    return { text: `Wrote ${path}.${remarks}`, hint };
  },
});
