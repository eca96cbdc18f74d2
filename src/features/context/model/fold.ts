import type { Event, EventOf } from '../../../core/events';
import { type Mission, openConversation, sure } from '../../../core/mission';
import { DEVELOPMENT_TOPIC, type Exam, isMiss } from '../schema/state';

export function applyContext(mission: Mission, event: Event): void {
  const { context } = mission;
  switch (event.type) {
    case 'conversation_opened':
      if (event.topic === DEVELOPMENT_TOPIC) Object.assign(context, { hasWorked: false, wasRejected: false });
      return;
    case 'slice_finished':
      context.hasWorked = true;
      context.summary = undefined;
      return;
    case 'compaction_requested':
      if (!context.compaction) context.request = event.now ? 'now' : (context.request ?? 'boundary');
      return;
    case 'compaction_started':
      context.request = undefined;
      context.compaction = { seq: event.seq, conversation: event.conversation, cause: event.cause };
      return;
    case 'compaction_rejected':
      Object.assign(context, { compaction: undefined, hasWorked: false, wasRejected: true });
      return;
    case 'context_compacted':
      context.summary = event.summary || context.summary;
      return rebuildContext(mission, event.seq, 'compaction');
    case 'mission_rebuilt':
      return rebuildContext(mission, event.seq, 'resume');
    case 'questions_requested':
      context.exam ??= examFor(event.seq, 'owner');
      return;
    case 'questions_asked':
      Object.assign(sure(context.exam, 'questions'), {
        fact: { text: event.fact, cue: event.cue },
        before: sizeSoFar(mission),
      });
      return;
    case 'questions_answered':
      return takeAnswers(mission, event);
    case 'notes_repaired':
      sure(context.exam, 'questions').isRepaired = true;
      context.summary = undefined;
      return closeDevelopment(mission);
    case 'mission_resumed':
      if (context.exam && isHopeless(context.exam)) rebuildContext(mission, event.seq, 'resume');
      return;
    default:
  }
}

/** Development's conversation is left behind, and the next must answer the three questions before it works. */
export function rebuildContext(mission: Mission, seq: number, cause: Exam['cause']): void {
  mission.context.exam = examFor(seq, cause);
  mission.context.compaction = undefined;
  closeDevelopment(mission);
}

/** It was missed, missed with the notes in view, and missed again in a new conversation. */
export function isHopeless({ misses }: Exam): boolean {
  return misses.length >= 3;
}

function examFor(seq: number, cause: Exam['cause']): Exam {
  return { seq, cause, before: 0, misses: [], isRepaired: false };
}

function sizeSoFar({ conversations }: Mission): number {
  return conversations.findLast(({ topic, tokens }) => topic === DEVELOPMENT_TOPIC && tokens > 0)?.tokens ?? 0;
}

function closeDevelopment(mission: Mission): void {
  const conversation = openConversation(mission, DEVELOPMENT_TOPIC);
  if (conversation) conversation.state = 'closed';
}

function takeAnswers(
  { context }: Mission,
  { at, answers, tokensBefore, tokensAfter }: EventOf<'questions_answered'>,
): void {
  const { cause, fact, misses } = sure(context.exam, 'questions');
  context.results.push({ at, cause, cue: fact?.cue ?? '', tokensBefore, tokensAfter, answers });
  if (isMiss(answers)) misses.push(answers);
  else context.exam = undefined;
}
