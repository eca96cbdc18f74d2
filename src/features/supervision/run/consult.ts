import type { Tool } from '../../../engine/agent/tool';
import { estimateTokens, type Role } from '../../../core/conversation';
import { openConversation, windowOf } from '../../../core/mission';
import { Refusal } from '../../../lib/user-error';
import { ModelError } from '../../../platform/models/model';
import { type HelperSpec, LOOKING } from './subagents';
import type { Desk } from '../../../engine/tools/tool-context';
import { deskFor } from '../../../engine/open-tool-context';
import { takeTurn } from '../../../engine/role-turn';
import type { Run } from '../../../engine/step-context';

/** The steps that a helper has for its answer, after its last look. */
const STEPS_TO_ANSWER = 4;
/** What it looks at may fill this much of the window, so that there is room left to answer. */
const ROOM_TO_LOOK = 0.75;

export interface Consultation<Own> {
  spec: HelperSpec<Own>;
  /** What its finishing tool needs. */
  desk: Own;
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
export async function consult<Own>(run: Run, consultation: Consultation<Own>, signal: AbortSignal): Promise<Answer> {
  const { spec, role, topic, brief, model, effort } = consultation;
  if (run.session.mission.conversations.some((each) => each.topic === topic && each.state === 'closed')) {
    return { failure: 'it had been given up' };
  }
  const tools: Tool<Desk & Own>[] = [...rationed(topic, spec.maxLooks), ...(spec.finish ? [spec.finish] : [])];
  try {
    const ending = await takeTurn(
      run,
      {
        spec: { role, prompt: spec.prompt, tools },
        desk: { ...deskFor(run, role), ...consultation.desk },
        topic,
        briefs: [{ key: 'brief', text: () => brief }],
        aside: { maxSteps: spec.maxLooks + STEPS_TO_ANSWER, model, effort },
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
function rationed(topic: string, maxLooks: number): Tool<Desk>[] {
  let looks = 0;
  let tokens = 0;
  return (maxLooks > 0 ? LOOKING : []).map((tool) => ({
    ...tool,
    async run(input, desk, signal) {
      const refusal = new Refusal('You can look no further. Answer now, and say what you could not check.');
      if (++looks > maxLooks) throw refusal;
      const result = await tool.run(input, desk, signal);
      const counted = openConversation(desk.mission, topic)?.tokens ?? 0;
      tokens = Math.max(tokens, counted) + estimateTokens(JSON.stringify(result));
      if (tokens > windowOf(desk.mission) * ROOM_TO_LOOK) throw refusal;
      return result;
    },
  }));
}
