import type { Event, EventOf } from '../../../core/events';
import { assertDefined, type Mission, openConversation } from '../../../core/mission';
import { type ContextCheck, DEVELOPMENT_TOPIC, hasWrongAnswer } from '../schema/state';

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
    case 'evidence_recorded':
      return void context.sinceEdit.add(event.evidence.id);
    case 'files_changed':
      if (event.command === undefined) context.sinceEdit.clear();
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
      context.check ??= contextCheckFor(event.seq, 'owner');
      return;
    case 'questions_asked':
      Object.assign(assertDefined(context.check, 'questions'), {
        fact: { text: event.fact, cue: event.cue },
        before: sizeSoFar(mission),
      });
      return;
    case 'questions_answered':
      return recordAnswers(mission, event);
    case 'notes_repaired':
      assertDefined(context.check, 'questions').isRepaired = true;
      context.summary = undefined;
      return closeDevelopment(mission);
    case 'mission_resumed':
      if (context.check && isExhausted(context.check)) rebuildContext(mission, event.seq, 'resume');
      return;
    default:
  }
}

/** Closes Development's conversation. The next one must pass a context check before it works. */
export function rebuildContext(mission: Mission, seq: number, cause: ContextCheck['cause']): void {
  mission.context.check = contextCheckFor(seq, cause);
  mission.context.compaction = undefined;
  closeDevelopment(mission);
}

/** True after three failed context checks: the first, a retry with the notes shown, and one in a new conversation. */
export function isExhausted({ misses }: ContextCheck): boolean {
  return misses.length >= 3;
}

function contextCheckFor(seq: number, cause: ContextCheck['cause']): ContextCheck {
  return { seq, cause, before: 0, misses: [], isRepaired: false };
}

function sizeSoFar({ conversations }: Mission): number {
  return conversations.findLast(({ topic, tokens }) => topic === DEVELOPMENT_TOPIC && tokens > 0)?.tokens ?? 0;
}

function closeDevelopment(mission: Mission): void {
  const conversation = openConversation(mission, DEVELOPMENT_TOPIC);
  if (conversation) conversation.state = 'closed';
}

function recordAnswers(
  { context }: Mission,
  { at, answers, tokensBefore, tokensAfter }: EventOf<'questions_answered'>,
): void {
  const { cause, fact, misses } = assertDefined(context.check, 'questions');
  context.results.push({ at, cause, cue: fact?.cue ?? '', tokensBefore, tokensAfter, answers });
  if (hasWrongAnswer(answers)) misses.push(answers);
  else context.check = undefined;
}
