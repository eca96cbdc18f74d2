import type { Event } from '../../core/events';
import { type Answers, QUESTIONS } from '../../features/context/schema/events';
import type { Asking, Reading } from './board';
import { shownLine } from './shown';
import type { Timeline } from './timeline';
import { TrackedList } from './tracked-list';

/** The size of Development's context over time, with its compactions and the answers to the three questions. */
export class Sawtooth {
  readonly readings = new TrackedList<Reading>();
  readonly askings = new TrackedList<Asking>();
  /** The compaction whose questions are still to be answered. */
  private unanswered: number | undefined;

  constructor(private readonly timeline: Pick<Timeline, 'purposeOf'>) {}

  take(event: Event, at: number): void {
    if (event.type === 'model_replied' && this.timeline.purposeOf(event.conversation) === 'development') {
      this.readings.add([at, event.usage.inputTokens + event.usage.outputTokens]);
    } else if (event.type === 'context_compacted') {
      this.unanswered = this.askings.add({ at, isCompaction: true, before: this.readings.items.at(-1)?.[1] ?? 0 });
    } else if (event.type === 'questions_answered') {
      const result = { before: event.tokensBefore, after: event.tokensAfter, answers: shownAnswers(event.answers) };
      if (this.unanswered === undefined) this.askings.add({ at, isCompaction: false, ...result });
      else this.askings.amend(this.unanswered, result);
      this.unanswered = undefined;
    }
  }
}

function shownAnswers(answers: Answers): Answers {
  const shown = QUESTIONS.map((name) => {
    const { grade, expected, answer, why } = answers[name];
    return [name, { grade, expected: shownLine(expected), answer: shownLine(answer), why: shownLine(why) }];
  });
  return Object.fromEntries(shown) as Answers;
}
