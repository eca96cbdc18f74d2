import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';

const Judgement = z.object({
  verdict: z.enum(['on_course', 'stalled', 'adrift']),
  text: z.string().max(2000).default('').describe('What to do instead'),
});

export interface JudgeContext {
  judge(judgement: z.infer<typeof Judgement>): void;
}

export const judge = toolFor<JudgeContext>()({
  name: 'judge',
  description: "Give your judgement of the developer's course.",
  input: Judgement,
  run(judgement, context) {
    context.judge(judgement);
    return { finished: 'Recorded.' };
  },
});
