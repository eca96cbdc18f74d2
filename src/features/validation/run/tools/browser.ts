import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import { withScreenshot } from '../../../../engine/tools/screenshot';
import { showEvidence } from '../../../../engine/tools/show-evidence';
import type { ProbeContext } from './probe-context';

export const browser = toolFor<ProbeContext>()({
  name: 'browser',
  description:
    "Open a page on this machine and do the steps. Returns the page's structure once its data has arrived, with " +
    'what each step changed or downloaded, console errors and failed requests. A step waits for its element, so act ' +
    'without looking first. The page, cookies and storage last between calls.',
  input: z.object({
    url: z.string().trim().optional().describe('Omit to stay on the page'),
    fresh: z.boolean().optional().describe('Start without cookies or storage'),
    steps: z
      .array(
        z.object({
          action: z.enum([
            'click',
            'fill',
            'select',
            'check',
            'press',
            'upload',
            'wait',
            'goto',
            'reload',
            'viewport',
            'evaluate',
          ]),
          target: z.string().optional().describe('Text, a label, a role such as button "Pay", or a CSS selector'),
          value: z.string().optional().describe('The text, option, key, file path, size (375x667) or JavaScript'),
          dialog: z
            .string()
            .optional()
            .describe('A dialog is accepted, unless this is "dismiss" or the text for a prompt'),
        }),
      )
      .max(50)
      .default([]),
    screenshot: z.boolean().optional().describe('Also see the page as an image'),
  }),
  subject: ({ url, steps }) => url || steps.map(({ action, target }) => `${action} ${target ?? ''}`.trim()).join(', '),
  async run({ screenshot, ...visit }, context, signal) {
    const { evidence, shown } = await context.browse(visit, signal);
    const text = showEvidence(evidence, shown ?? context.outputOf(evidence.id), context.resultLimit);
    return screenshot ? withScreenshot(text, evidence.id, context) : text;
  },
});
