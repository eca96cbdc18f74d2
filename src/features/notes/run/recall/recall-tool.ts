import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { lookUp } from './look-up';
import { pageOf, searchIn } from './stored-text';

export const recall = toolFor<ToolContext>()({
  name: 'recall',
  description:
    "Get a record by its id: a command's whole output (E12), a slice (S3), finding, validation, feature, assertion " +
    'or pitfall. "missions" lists earlier missions.',
  input: z.object({
    id: z.string(),
    pattern: z.string().max(500).optional().describe('Only lines that match this regex'),
    offset: z.coerce.number().int().min(0).optional().describe('First line, from 1'),
  }),
  subject: ({ id }) => id,
  async run({ id, pattern, offset }, context, signal) {
    const text = lookUp(id, context, signal);
    const range = { offset: offset || 1, limit: context.resultLimit };
    return context.archive.masked(await (pattern ? searchIn(text, pattern, range) : pageOf(text, range)));
  },
});
