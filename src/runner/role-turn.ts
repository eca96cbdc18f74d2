import { converse, type News } from '../agent/loop';
import { specOf } from '../agent/tool';
import { overflows, windowBelow } from '../agent/window';
import { priced, spentBudget } from '../domain/budget';
import type { Role } from '../domain/conversation';
import { type Conversation, openConversation, sure, windowOf } from '../domain/mission';
import type { Reply } from '../models/model';
import { background, describeInstruction } from '../roles/background';
import type { RoleSpec } from '../roles/roles';
import { ConversationFile } from '../store/conversation-file';
import { projectNotes } from './agent-folder';
import type { Run } from './run';

export interface Turn<Desk> {
  spec: RoleSpec<Desk>;
  desk: Desk;
  /** A turn goes on in the open conversation with this topic, or opens one. */
  topic: string;
  briefs: News[];
  /** Asked before each step. */
  lateNews?(): News[];
}

export class BudgetSpent extends Error {}

/** Lets a role work until a tool ends its turn, or until its conversation is of no more use and is closed. */
export async function takeTurn<Desk>(run: Run, turn: Turn<Desk>, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { mission } = session;
  const { role, prompt, tools, reminder } = turn.spec;
  const conversation = openConversation(mission, turn.topic) ?? open(run, role, turn.topic);
  const transcript = new ConversationFile(session.store, conversation.id, { system: prompt, tools: tools.map(specOf) });
  try {
    const ending = await converse(
      {
        transcript,
        tools,
        reminder,
        desk: turn.desk,
        hasPutOff: mission.permit?.by === role && tools.some(({ name }) => name === 'shell'),
        news: () => [
          { key: 'background', text: async () => background(mission, await projectNotes(session.home)) },
          ...mission.instructions.map((each) => ({ key: `owner:${each.seq}`, text: () => describeInstruction(each) })),
          ...turn.briefs,
          ...(turn.lateNews?.() ?? []),
        ],
        isFull: () => overflows(transcript.prefix, transcript.messages, conversation.tokens, windowOf(mission)),
        ask: () => ask(run, conversation, transcript, signal),
        onCall: (tool, subject) => session.record({ type: 'tool_called', role, tool, subject }),
      },
      signal,
    );
    if (ending.kind === 'finished') return;
    if (ending.kind === 'full') learnWindow(run, conversation, transcript);
    session.record({
      type: 'conversation_closed',
      id: conversation.id,
      role,
      cause: ending.kind,
      reason: ending.reason,
    });
  } finally {
    transcript.close();
  }
}

/** A conversation that was full although it seemed to fit shows the window to be smaller than was thought. */
function learnWindow(
  { session }: Run,
  { tokens: counted }: Conversation,
  { prefix, messages }: ConversationFile,
): void {
  const window = windowOf(session.mission);
  if (overflows(prefix, messages, counted, window)) return;
  session.record({ type: 'window_learnt', tokens: Math.min(window, windowBelow(prefix, messages)) });
}

function open({ session }: Run, role: Role, topic: string): Conversation {
  session.record({
    type: 'conversation_opened',
    id: `C${session.mission.conversations.length + 1}-${role}`,
    role,
    topic,
  });
  return sure(openConversation(session.mission, topic), 'open conversation');
}

async function ask(run: Run, { id, role }: Conversation, file: ConversationFile, signal: AbortSignal): Promise<Reply> {
  const { session } = run;
  const spent = spentBudget(session.mission, session.host.now());
  if (spent) throw new BudgetSpent(spent);
  const model = run.model(role);
  session.record({ type: 'model_called', conversation: id, role });
  const reply = await model.complete(
    { ...file.prefix, messages: file.messages },
    { signal, onRetry: (retry) => session.record({ type: 'model_retried', role, ...retry }) },
  );
  const usage = priced(reply.usage, new Map(Object.entries(session.mission.options.prices)).get(model.name));
  session.record({ type: 'model_replied', conversation: id, role, usage });
  return reply;
}
