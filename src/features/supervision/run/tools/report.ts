import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { Report } from '../../schema/subagents/events';

export interface ReportContext {
  takeReport(report: Report): void;
}

export const report = toolFor<ReportContext>()({
  name: 'report',
  description: 'Hand back your table and your doubts. This ends your work.',
  input: z.object({
    rows: z
      .array(z.object({ subject: z.string().describe('A path and line, a test or a topic'), finding: z.string() }))
      .min(1)
      .describe('The most important first. If you found nothing, one row that says where you looked'),
    doubts: z.array(z.string()).default([]).describe('What you could not confirm'),
  }),
  run(input, context) {
    context.takeReport(input);
    return { finished: 'Your report is handed back.' };
  },
});
