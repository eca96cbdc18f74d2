import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { ShellContext } from './shell';

export const stop = toolFor<ShellContext>()({
  name: 'stop',
  description: 'End a job, with all its processes.',
  input: z.object({ job: z.preprocess((job) => (typeof job === 'number' ? `${job}` : job), z.string().max(200)) }),
  subject: ({ job }) => job,
  run: ({ job }, context) => context.stopJob(job),
});
