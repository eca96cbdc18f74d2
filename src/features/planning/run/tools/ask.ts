import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { UserError } from '../../../../lib/user-error';

const MAX_QUESTIONS = 5;

const sentence = z.string().trim().min(1).max(2000);

export const ask = toolFor<ToolContext>()({
  name: 'ask',
  description:
    'Ask the owner one question, and wait. Only for a choice that changes the result and that neither the goal ' +
    'nor the repository settles.',
  input: z.object({ question: sentence, assumption: sentence.describe('What you will do unless told otherwise') }),
  run({ question, assumption }, context) {
    const asked = context.mission.instructions.filter(({ kind }) => kind === 'answer' || kind === 'assumption');
    if (asked.length >= MAX_QUESTIONS) {
      throw new UserError(
        `You have asked ${MAX_QUESTIONS} questions. Go with your assumption, and list it as a doubt.`,
      );
    }
    context.record({ type: 'question_asked', text: question, assumption });
    return { finished: 'The question is with the owner. The answer comes as a message.' };
  },
});
