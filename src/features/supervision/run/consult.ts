import { estimateTokens, type Role } from '../../../core/conversation';
import { openConversation, windowOf } from '../../../core/mission';
import type { Tool } from '../../../engine/agent/tool';
import { takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { UserError } from '../../../lib/user-error';
import { ModelError } from '../../../platform/models/model';
import { READ_TOOLS, type SubagentSpec } from './subagents';

/** The steps that a subagent has left to give its answer, after its last permitted read. */
const STEPS_TO_ANSWER = 4;
/** The share of the context window that a subagent's reading may fill, so that there is room left to answer. */
const MAX_READING_SHARE = 0.75;

export interface Consultation<Own> {
  spec: SubagentSpec<Own>;
  /** What the subagent's finishing tool needs. */
  context: Own;
  /** The role that the subagent's work is attributed to. */
  role: Role;
  /**
   * Identifies the conversation. One that was interrupted is resumed, and one that has been answered is not run again.
   */
  topic: string;
  brief: string;
  model?: string;
  effort?: 'low';
}

/** `text` is the subagent's plain reply, which is empty if it used its finishing tool. */
export type Answer = { text: string } | { failure: string };

/** Runs one subagent's conversation. A model error is returned as a failure, so that it never blocks the mission. */
export async function consult<Own>(
  context: StepContext,
  consultation: Consultation<Own>,
  signal: AbortSignal,
): Promise<Answer> {
  const { spec, role, topic, brief, model, effort } = consultation;
  if (context.session.mission.conversations.some((each) => each.topic === topic && each.state === 'closed')) {
    return { failure: 'it had been given up' };
  }
  const tools: Tool<ToolContext & Own>[] = [
    ...limitedReadTools(topic, spec.maxReads),
    ...(spec.finish ? [spec.finish] : []),
  ];
  try {
    const ending = await takeTurn(
      context,
      {
        spec: { role, prompt: spec.prompt, tools },
        context: { ...toolContextFor(context, role), ...consultation.context },
        topic,
        briefs: [{ key: 'brief', text: () => brief }],
        subagent: { maxSteps: spec.maxReads + STEPS_TO_ANSWER, model, effort },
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

/** Returns the read-only tools, limited so that the subagent keeps enough steps and context to report its findings. */
function limitedReadTools(topic: string, maxReads: number): Tool<ToolContext>[] {
  let reads = 0;
  let tokens = 0;
  return (maxReads > 0 ? READ_TOOLS : []).map((tool) => ({
    ...tool,
    async run(input, context, signal) {
      const refusal = new UserError('You can look no further. Answer now, and say what you could not check.');
      if (++reads > maxReads) throw refusal;
      const result = await tool.run(input, context, signal);
      const counted = openConversation(context.mission, topic)?.tokens ?? 0;
      tokens = Math.max(tokens, counted) + estimateTokens(JSON.stringify(result));
      if (tokens > windowOf(context.mission) * MAX_READING_SHARE) throw refusal;
      return result;
    },
  }));
}
