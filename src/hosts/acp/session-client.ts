import { randomUUID } from 'node:crypto';
import type {
  AgentContext,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk';
import { describeQuestion } from '../../app/questions';
import type { Question } from '../../core/question';
import { inline } from '../../lib/write-markdown';
import type { MissionView } from '../client/mission-view';
import { questionContent } from './question-content';
import { optionsOf, type QuestionOption } from './question-options';
import { message } from './updates';

/** The ACP client, as one session speaks to it. */
export class SessionClient {
  /** The latest update of each kind that `sendChanged` sent, as JSON. */
  private readonly latest = new Map<string, string>();

  constructor(
    private readonly client: AgentContext,
    private readonly sessionId: string,
  ) {}

  /** Never rejects: once the connection has closed, nobody is left to tell. */
  async send(...updates: SessionUpdate[]): Promise<void> {
    for (const update of updates)
      await this.client.notify('session/update', { sessionId: this.sessionId, update }).catch(() => undefined);
  }

  /** Sends those updates that differ from the previous one of their kind. */
  async sendChanged(updates: SessionUpdate[]): Promise<void> {
    for (const update of updates) {
      const json = JSON.stringify(update);
      if (this.latest.get(update.sessionUpdate) !== json) await this.send(update);
      this.latest.set(update.sessionUpdate, json);
    }
  }

  /** Shows plain text, each in a paragraph of its own. */
  tell(...texts: string[]): Promise<void> {
    return this.send(...texts.map((text) => message(inline(text))));
  }

  /** Asks a question as a permission request. Returns undefined if no option was chosen, or `withdrawn` aborted. */
  async ask(view: MissionView, question: Question, withdrawn: AbortSignal): Promise<QuestionOption | undefined> {
    const options = optionsOf(view.mission, question);
    const toolCall = {
      // A question that is asked again needs a new id, or the client would reopen the old entry, far up in the thread.
      toolCallId: `${view.mission.id} question ${question.seq} ${randomUUID()}`,
      title: inline(describeQuestion(question), 200),
      kind: 'other',
      status: 'pending',
      content: await questionContent(view, question),
    } as const;
    if (withdrawn.aborted) return undefined;
    await this.send({ sessionUpdate: 'tool_call', ...toolCall });
    const request = this.client.request<RequestPermissionResponse, RequestPermissionRequest>(
      'session/request_permission',
      {
        sessionId: this.sessionId,
        toolCall,
        options: options.map(({ optionId, name, kind }) => ({ optionId, name, kind })),
      },
      { cancellationSignal: withdrawn },
    );
    const outcome = await Promise.race([
      request.then(({ outcome }) => outcome).catch(() => undefined),
      new Promise<undefined>((resolve) => withdrawn.addEventListener('abort', () => resolve(undefined))),
    ]);
    await this.send({ sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status: 'completed' });
    if (withdrawn.aborted || outcome?.outcome !== 'selected') return undefined;
    return options.find(({ optionId }) => optionId === outcome.optionId);
  }
}
