import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import { withScreenshot } from '../../../../engine/tools/screenshot';
import { showEvidence } from '../../../../engine/tools/show-evidence';
import type { ProbeContext } from './probe-context';

export const browser = toolFor<ProbeContext>()({
  name: 'browser',
  description:
    "Open a page of a service on this machine in a fresh browser, do the steps, and get the page's structure before " +
    'and after. Call it with no steps first, to see what is there.',
  input: z.object({
    url: z.string().trim().min(1),
    steps: z
      .array(
        z.object({
          action: z.enum(['click', 'fill', 'select', 'check', 'press', 'wait', 'goto']),
          target: z
            .string()
            .optional()
            .describe('As the structure shows it, such as button "Pay"; or text, or a CSS selector'),
          value: z.string().optional().describe('The text, option or key'),
        }),
      )
      .max(50)
      .default([]),
    screenshot: z.boolean().optional().describe('Also see the page as an image'),
  }),
  subject: ({ url }) => url,
  async run({ screenshot, ...visit }, context, signal) {
    const evidence = await context.browse(visit, signal);
    const text = showEvidence(evidence, context.outputOf(evidence.id), context.resultLimit);
    return screenshot ? withScreenshot(text, evidence.id, context) : text;
  },
});
