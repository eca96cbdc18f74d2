import { estimateTokens, type Role } from '../../../core/conversation';
import { openConversation, windowOf } from '../../../core/mission';
import type { Tool } from '../../../engine/agent/tool';
import { takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { UserError } from '../../../lib/user-error';
import { ModelError } from '../../../platform/models/model';
import { LOOKING, type SubagentSpec } from './subagents';

/** The steps that a helper has for its answer, after its last look. */
const STEPS_TO_ANSWER = 4;
/** What it looks at may fill this much of the window, so that there is room left to answer. */
const ROOM_TO_LOOK = 0.75;

export interface Consultation<Own> {
  spec: SubagentSpec<Own>;
  /** What its finishing tool needs. */
  context: Own;
  /** Whose account it works on. */
  role: Role;
  /** A consultation that was cut short goes on where it stood, and one that has been answered is not asked again. */
  topic: string;
  brief: string;
  model?: string;
  effort?: 'low';
}

/** `text` is its plain reply, which is empty if it used its finishing tool. */
export type Answer = { text: string } | { failure: string };

/** One helper's conversation. Trouble with its model is a failure like any other, and holds nothing up. */
export async function consult<Own>(
  context: StepContext,
  consultation: Consultation<Own>,
  signal: AbortSignal,
): Promise<Answer> {
  const { spec, role, topic, brief, model, effort } = consultation;
  if (context.session.mission.conversations.some((each) => each.topic === topic && each.state === 'closed')) {
    return { failure: 'it had been given up' };
  }
  const tools: Tool<ToolContext & Own>[] = [...rationed(topic, spec.maxLooks), ...(spec.finish ? [spec.finish] : [])];
  try {
    const ending = await takeTurn(
      context,
      {
        spec: { role, prompt: spec.prompt, tools },
        context: { ...toolContextFor(context, role), ...consultation.context },
        topic,
        briefs: [{ key: 'brief', text: () => brief }],
        subagent: { maxSteps: spec.maxLooks + STEPS_TO_ANSWER, model, effort },
      },
      signal,
    );
    if (ending.kind === 'finished') return { text: '' };
    return ending.kind === 'said' ? { text: ending.text.trim() } : { failure: ending.reason };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ModelError) return { failure: error.message };
    throw error;
  }
}

/** The tools for looking, which refuse while the helper still has the steps and the room to say what it has found. */
function rationed(topic: string, maxLooks: number): Tool<ToolContext>[] {
  let looks = 0;
  let tokens = 0;
  return (maxLooks > 0 ? LOOKING : []).map((tool) => ({
    ...tool,
    async run(input, context, signal) {
      const refusal = new UserError('You can look no further. Answer now, and say what you could not check.');
      if (++looks > maxLooks) throw refusal;
      const result = await tool.run(input, context, signal);
      const counted = openConversation(context.mission, topic)?.tokens ?? 0;
      tokens = Math.max(tokens, counted) + estimateTokens(JSON.stringify(result));
      if (tokens > windowOf(context.mission) * ROOM_TO_LOOK) throw refusal;
      return result;
    },
  }));
}
