import { QUESTION_KINDS } from '../../app/questions';
import type { Event, EventOf } from '../../core/events';
import { describeFailure } from '../../core/evidence';
import { DEVELOPMENT_TOPIC } from '../../features/context/schema/state';
import { displayLine } from './display-text';
import type { ConversationInfo, Purpose, Span } from './state';
import { TrackedList } from './tracked-list';

const PURPOSES = new Map<string, Purpose>([
  [DEVELOPMENT_TOPIC, 'development'],
  ['plan', 'plan'],
  ['patrol', 'patrol'],
  ['lesson', 'lesson'],
  ['advisor', 'advice'],
  ['committee', 'advice'],
  ['replan', 'advice'],
  ['delegate', 'delegate'],
]);

const WAITS = QUESTION_KINDS.flatMap(({ waitEvents }) => waitEvents ?? []);

const WAIT_STARTS = new Set<Event['type']>([...WAITS.map(({ begin }) => begin), 'question_raised']);

/** Events that end a wait for the owner: answers, and signs that the mission has continued without one. */
const WAIT_ENDS = new Set<Event['type']>([
  ...WAITS.flatMap(({ end }) => end),
  'question_deferred',
  'slice_started',
  'validation_started',
]);

/** A shorter gap before a runner starts or wakes is ordinary start-up time, and is not drawn as an interruption. */
const AWAY_MS = 30_000;

/** Identifies an open span. At most one span is open for each key. */
type SpanKey = 'baseline' | 'slice' | 'validation' | 'question' | 'halt' | `awaited ${string}`;

interface ConversationState {
  purpose: Purpose;
  topic: string;
  replies: number;
}

/** Turns events into timeline spans. The cost of each event does not grow with the length of the history. */
export class Timeline {
  readonly spans = new TrackedList<Span>();
  readonly conversations = new TrackedList<ConversationInfo>();
  /** The index of the open span for each key. */
  private readonly open = new Map<SpanKey, number>();
  /** The span index of each conversation that has its own span. Such a span ends at the latest reply. */
  private readonly conversationSpans = new Map<string, number>();
  private readonly awaitingReply = new Set<number>();
  private readonly slices = new Map<string, number>();
  private readonly tracked = new Map<string, ConversationState>();
  private previous: number | undefined;

  record(event: Event, at: number): void {
    this.recordWaits(event, at);
    this.recordWork(event, at);
    this.recordConversations(event, at);
    this.previous = at;
  }

  purposeOf(conversation: string): Purpose | undefined {
    return this.tracked.get(conversation)?.purpose;
  }

  private recordWaits(event: Event, at: number): void {
    const idle = { lane: 'owner', start: at } as const;
    if (WAIT_STARTS.has(event.type)) {
      this.begin('question', { ...idle, kind: 'question', tone: 'asks' });
      // If planning continues after the answer, it gets a new span.
      for (const [id, span] of this.conversationSpans)
        if (!this.awaitingReply.has(span)) this.conversationSpans.delete(id);
    } else if (WAIT_ENDS.has(event.type)) {
      this.finish('question', at, { isDiscarded: 'unattended' in event && event.unattended });
    } else if (event.type === 'mission_resumed') {
      this.finish('halt', at);
    } else if (event.type === 'mission_paused' || event.type === 'mission_stopped') {
      const isOwners = event.type === 'mission_stopped' || event.cause === 'owner';
      this.begin('halt', {
        ...idle,
        kind: 'pause',
        tone: isOwners ? 'plain' : 'asks',
        detail: displayLine(event.reason),
      });
    } else if (event.type === 'mission_blocked') {
      this.begin('halt', { ...idle, kind: 'blocked', tone: 'bad', detail: displayLine(event.reason) });
    } else if (event.type === 'runner_woke' || event.type === 'runner_started') {
      const start = event.type === 'runner_woke' ? at - event.sleptSeconds * 1000 : (this.previous ?? at);
      if (at - start > AWAY_MS && !this.open.has('question') && !this.open.has('halt'))
        this.spans.add({ ...idle, kind: 'away', tone: 'plain', start, end: at });
    }
  }

  private recordWork(event: Event, at: number): void {
    const begun = { start: at, tone: 'plain' } as const;
    switch (event.type) {
      case 'plan_approved':
        return void this.begin('baseline', { ...begun, lane: 'development', kind: 'baseline' });
      case 'baseline_recorded':
        return this.finish('baseline', at);
      case 'slice_started': {
        this.finish('baseline', at);
        const slice = { subject: displayLine(event.feature), slice: event.id };
        return void this.slices.set(
          event.id,
          this.begin('slice', { ...begun, lane: 'development', kind: 'slice', ...slice }),
        );
      }
      case 'slice_finished': {
        const tone = ({ done: 'good', cut: 'plain', failing: 'bad', blocked: 'bad' } as const)[event.outcome];
        return this.finish('slice', at, { tone, detail: displayLine(event.summary) });
      }
      case 'slices_undone':
      case 'slices_redone':
        for (const id of event.slices)
          this.spans.update(this.slices.get(id), { isDiscarded: event.type === 'slices_undone' });
        return;
      case 'validation_started': {
        const what = event.milestone === null ? { kind: 'gate' as const } : { subject: displayLine(event.milestone) };
        return void this.begin('validation', { ...begun, lane: 'acceptance', kind: 'validation', ...what });
      }
      case 'validation_finished': {
        const [failure] = event.failures;
        const outcome = failure && { tone: 'bad' as const, detail: displayLine(describeFailure(failure)) };
        return this.finish('validation', at, outcome ?? { tone: 'good' });
      }
      case 'recovery_started': {
        if (event.stall.kind === 'owner') return;
        const detail = displayLine(event.stall.reason);
        return void this.spans.add({ lane: event.role, kind: 'stall', start: at, end: at, tone: 'bad', detail });
      }
      case 'model_retried': {
        const [end, detail] = [at + event.waitSeconds * 1000, displayLine(event.reason)];
        return void this.spans.add({ lane: event.role, kind: 'retry', start: at, end, tone: 'asks', detail });
      }
      case 'model_awaited': {
        const wait = { lane: event.role, kind: 'retry', tone: 'asks', detail: displayLine(event.reason) } as const;
        return void this.begin(`awaited ${event.conversation}`, { ...wait, start: at });
      }
      case 'model_wait_ended':
        return this.finish(`awaited ${event.conversation}`, at);
      case 'runner_started':
        for (const key of this.open.keys()) if (key.startsWith('awaited')) this.finish(key, this.previous ?? at);
        return;
      default:
    }
  }

  private recordConversations(event: Event, at: number): void {
    switch (event.type) {
      case 'conversation_opened': {
        const { id, role, topic } = event;
        const [head = '', part] = topic.split(':');
        const purpose = PURPOSES.get(head) ?? (part ? 'validation' : 'review');
        this.tracked.set(id, { purpose, topic, replies: 0 });
        return void this.conversations.add({ id, role, purpose, at });
      }
      case 'model_called':
        return this.recordModelCall(event, at);
      case 'model_replied':
      case 'model_dropped': {
        const [tracked, span] = [this.tracked.get(event.conversation), this.conversationSpans.get(event.conversation)];
        if (tracked && event.type === 'model_replied') tracked.replies++;
        this.spans.update(span, { end: at });
        return void this.awaitingReply.delete(span ?? -1);
      }
      // Any model request that was still open ended with the previous runner.
      case 'runner_started':
        for (const span of this.awaitingReply) this.spans.update(span, { end: this.previous });
        this.awaitingReply.clear();
        return this.conversationSpans.clear();
      default:
    }
  }

  private recordModelCall({ conversation, role }: EventOf<'model_called'>, at: number): void {
    const tracked = this.tracked.get(conversation);
    if (!tracked) return;
    const { purpose, topic, replies } = tracked;
    const place = { conversation, replies };
    if (purpose === 'development' || purpose === 'validation') {
      const index = this.open.get(purpose === 'development' ? 'slice' : 'validation');
      if (index !== undefined && !this.spans.items[index]?.place) this.spans.update(index, { place });
      return;
    }
    const subject = purpose === 'review' ? displayLine(topic) : undefined;
    const span =
      this.conversationSpans.get(conversation) ??
      this.spans.add({ lane: role, kind: purpose, start: at, tone: 'plain', subject, place });
    this.conversationSpans.set(conversation, span);
    this.awaitingReply.add(span);
    this.spans.update(span, { end: undefined });
  }

  private begin(key: SpanKey, span: Span): number {
    this.finish(key, span.start);
    const index = this.spans.add(span);
    this.open.set(key, index);
    return index;
  }

  private finish(key: SpanKey, end: number, outcome: Partial<Span> = {}): void {
    this.spans.update(this.open.get(key), { ...outcome, end });
    this.open.delete(key);
  }
}
