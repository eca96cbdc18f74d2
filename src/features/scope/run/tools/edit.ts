import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import { PATH } from '../../../../engine/tools/read';
import type { FileToolContext } from './file-context';

export const edit = toolFor<FileToolContext>()({
  name: 'edit',
  description: 'Replace one piece of text in a file. Line endings and encoding are kept for you.',
  input: z.object({
    path: z.string().describe(PATH),
    old: z.string().describe('The exact text, long enough to occur only once'),
    new: z.string(),
  }),
  subject: ({ path }) => path,
  async run(input, context) {
    const { path, line, remarks, hint } = await context.changeFile(input.path, { old: input.old, new: input.new });
    return { text: `Edited ${path} at line ${line}.${remarks}`, hint };
  },
});
