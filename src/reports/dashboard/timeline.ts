import type { Event, EventOf } from '../../core/events';
import { describeFailure } from '../../core/validation';
import { DEVELOPMENT_TOPIC } from '../../features/context/schema/state';
import type { Purpose, Span, Talk } from './board';
import { shownLine } from './shown';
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

const QUESTIONS = new Set<Event['type']>([
  'question_asked',
  'plan_proposed',
  'review_requested',
  'exception_requested',
  'command_asked',
  'strays_found',
  'objections_raised',
  'reversal_found',
  'question_raised',
]);

/** The answers, and what shows that the mission goes on without one. */
const WAITS_END = new Set<Event['type']>([
  'question_answered',
  'plan_approved',
  'plan_rejected',
  'slice_reviewed',
  'exception_refused',
  'command_answered',
  'objections_answered',
  'reversal_ruled',
  'question_deferred',
  'scope_changed',
  'slice_started',
  'validation_started',
]);

/** A shorter gap before a runner's start is only the start itself. */
const AWAY_MS = 30_000;

type Seat = 'baseline' | 'slice' | 'validation' | 'question' | 'halt' | `awaited ${string}`;

interface Followed {
  purpose: Purpose;
  topic: string;
  replies: number;
}

/** Turns events into the spans of the timeline. An event costs the same however long the history is. */
export class Timeline {
  readonly spans = new TrackedList<Span>();
  readonly conversations = new TrackedList<Talk>();
  /** The index of the span that is open in each seat. */
  private readonly open = new Map<Seat, number>();
  /** The same for conversations that have a span of their own. It ends at their latest reply. */
  private readonly talking = new Map<string, number>();
  private readonly thinking = new Set<number>();
  private readonly slices = new Map<string, number>();
  private readonly followed = new Map<string, Followed>();
  private previous: number | undefined;

  take(event: Event, at: number): void {
    this.takeWaits(event, at);
    this.takeWork(event, at);
    this.takeTalk(event, at);
    this.previous = at;
  }

  purposeOf(conversation: string): Purpose | undefined {
    return this.followed.get(conversation)?.purpose;
  }

  private takeWaits(event: Event, at: number): void {
    const idle = { lane: 'owner', start: at } as const;
    if (QUESTIONS.has(event.type)) {
      this.begin('question', { ...idle, kind: 'question', tone: 'asks' });
      // Planning that goes on after the answer gets another span.
      for (const [id, span] of this.talking) if (!this.thinking.has(span)) this.talking.delete(id);
    } else if (WAITS_END.has(event.type)) {
      this.finish('question', at, { isVoid: 'unattended' in event && event.unattended });
    } else if (event.type === 'mission_resumed') {
      this.finish('halt', at);
    } else if (event.type === 'mission_paused' || event.type === 'mission_stopped') {
      const isOwners = event.type === 'mission_stopped' || event.cause === 'owner';
      this.begin('halt', {
        ...idle,
        kind: 'pause',
        tone: isOwners ? 'plain' : 'asks',
        detail: shownLine(event.reason),
      });
    } else if (event.type === 'mission_blocked') {
      this.begin('halt', { ...idle, kind: 'blocked', tone: 'bad', detail: shownLine(event.reason) });
    } else if (event.type === 'runner_woke' || event.type === 'runner_started') {
      const start = event.type === 'runner_woke' ? at - event.sleptSeconds * 1000 : (this.previous ?? at);
      if (at - start > AWAY_MS && !this.open.has('question') && !this.open.has('halt'))
        this.spans.add({ ...idle, kind: 'away', tone: 'plain', start, end: at });
    }
  }

  private takeWork(event: Event, at: number): void {
    const begun = { start: at, tone: 'plain' } as const;
    switch (event.type) {
      case 'plan_approved':
        return void this.begin('baseline', { ...begun, lane: 'development', kind: 'baseline' });
      case 'baseline_recorded':
        return this.finish('baseline', at);
      case 'slice_started': {
        this.finish('baseline', at);
        const slice = { subject: shownLine(event.feature), slice: event.id };
        return void this.slices.set(
          event.id,
          this.begin('slice', { ...begun, lane: 'development', kind: 'slice', ...slice }),
        );
      }
      case 'slice_finished': {
        const tone = ({ done: 'good', cut: 'plain', failing: 'bad', blocked: 'bad' } as const)[event.outcome];
        return this.finish('slice', at, { tone, detail: shownLine(event.summary) });
      }
      case 'slices_undone':
      case 'slices_redone':
        for (const id of event.slices)
          this.spans.amend(this.slices.get(id), { isVoid: event.type === 'slices_undone' });
        return;
      case 'validation_started': {
        const what = event.milestone === null ? { kind: 'gate' as const } : { subject: shownLine(event.milestone) };
        return void this.begin('validation', { ...begun, lane: 'acceptance', kind: 'validation', ...what });
      }
      case 'validation_finished': {
        const [failure] = event.failures;
        const outcome = failure && { tone: 'bad' as const, detail: shownLine(describeFailure(failure)) };
        return this.finish('validation', at, outcome ?? { tone: 'good' });
      }
      case 'recovery_started': {
        if (event.stall.kind === 'owner') return;
        const detail = shownLine(event.stall.reason);
        return void this.spans.add({ lane: event.role, kind: 'stall', start: at, end: at, tone: 'bad', detail });
      }
      case 'model_retried': {
        const [end, detail] = [at + event.waitSeconds * 1000, shownLine(event.reason)];
        return void this.spans.add({ lane: event.role, kind: 'retry', start: at, end, tone: 'asks', detail });
      }
      case 'model_awaited': {
        const wait = { lane: event.role, kind: 'retry', tone: 'asks', detail: shownLine(event.reason) } as const;
        return void this.begin(`awaited ${event.conversation}`, { ...wait, start: at });
      }
      case 'model_wait_ended':
        return this.finish(`awaited ${event.conversation}`, at);
      case 'runner_started':
        for (const seat of this.open.keys()) if (seat.startsWith('awaited')) this.finish(seat, this.previous ?? at);
        return;
      default:
    }
  }

  private takeTalk(event: Event, at: number): void {
    switch (event.type) {
      case 'conversation_opened': {
        const { id, role, topic } = event;
        const [head = '', part] = topic.split(':');
        const purpose = PURPOSES.get(head) ?? (part ? 'validation' : 'review');
        this.followed.set(id, { purpose, topic, replies: 0 });
        return void this.conversations.add({ id, role, purpose, at });
      }
      case 'model_called':
        return this.called(event, at);
      case 'model_replied':
      case 'model_dropped': {
        const [followed, span] = [this.followed.get(event.conversation), this.talking.get(event.conversation)];
        if (followed && event.type === 'model_replied') followed.replies++;
        this.spans.amend(span, { end: at });
        return void this.thinking.delete(span ?? -1);
      }
      // A request that is still open has died with its runner.
      case 'runner_started':
        for (const span of this.thinking) this.spans.amend(span, { end: this.previous });
        this.thinking.clear();
        return this.talking.clear();
      default:
    }
  }

  private called({ conversation, role }: EventOf<'model_called'>, at: number): void {
    const followed = this.followed.get(conversation);
    if (!followed) return;
    const { purpose, topic, replies } = followed;
    const place = { conversation, replies };
    if (purpose === 'development' || purpose === 'validation') {
      const index = this.open.get(purpose === 'development' ? 'slice' : 'validation');
      if (index !== undefined && !this.spans.items[index]?.place) this.spans.amend(index, { place });
      return;
    }
    const subject = purpose === 'review' ? shownLine(topic) : undefined;
    const span =
      this.talking.get(conversation) ??
      this.spans.add({ lane: role, kind: purpose, start: at, tone: 'plain', subject, place });
    this.talking.set(conversation, span);
    this.thinking.add(span);
    this.spans.amend(span, { end: undefined });
  }

  private begin(seat: Seat, span: Span): number {
    this.finish(seat, span.start);
    const index = this.spans.add(span);
    this.open.set(seat, index);
    return index;
  }

  private finish(seat: Seat, end: number, outcome: Partial<Span> = {}): void {
    this.spans.amend(this.open.get(seat), { ...outcome, end });
    this.open.delete(seat);
  }
}
