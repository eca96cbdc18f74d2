import type { Event } from '../../core/events';
import { type Answers, CHECK_QUESTIONS } from '../../features/context/schema/events';
import { displayLine } from './display-text';
import type { ContextEvent, ContextSample } from './state';
import type { Timeline } from './timeline';
import { TrackedList } from './tracked-list';

/** Tracks the size of Development's context over time, with its compactions and context checks. */
export class ContextHistory {
  readonly contextSamples = new TrackedList<ContextSample>();
  readonly contextEvents = new TrackedList<ContextEvent>();
  /** The index of the compaction that is still waiting for its context check. */
  private unanswered: number | undefined;

  constructor(private readonly timeline: Pick<Timeline, 'purposeOf'>) {}

  record(event: Event, at: number): void {
    if (event.type === 'model_replied' && this.timeline.purposeOf(event.conversation) === 'development') {
      this.contextSamples.add([at, event.usage.inputTokens + event.usage.outputTokens]);
    } else if (event.type === 'context_compacted') {
      this.unanswered = this.contextEvents.add({
        at,
        isCompaction: true,
        before: this.contextSamples.items.at(-1)?.[1] ?? 0,
      });
    } else if (event.type === 'questions_answered') {
      const result = { before: event.tokensBefore, after: event.tokensAfter, answers: displayAnswers(event.answers) };
      if (this.unanswered === undefined) this.contextEvents.add({ at, isCompaction: false, ...result });
      else this.contextEvents.update(this.unanswered, result);
      this.unanswered = undefined;
    }
  }
}

function displayAnswers(answers: Answers): Answers {
  const shown = CHECK_QUESTIONS.map((name) => {
    const { grade, expected, answer, why } = answers[name];
    return [name, { grade, expected: displayLine(expected), answer: displayLine(answer), why: displayLine(why) }];
  });
  return Object.fromEntries(shown) as Answers;
}
