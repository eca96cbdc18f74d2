import * as z from 'zod';
import { toolFor } from '../agent/tool';
import { pageOf, searchIn } from './stored-text';
import type { ToolContext } from './tool-context';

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
    const text = context.records.lookUp(id, signal);
    const range = { offset: offset || 1, limit: context.resultLimit };
    return context.records.masked(await (pattern ? searchIn(text, pattern, range) : pageOf(text, range)));
  },
});
