import { assertDefined, openConversation } from '../../../core/mission';
import type { ReplyWithCalls } from '../../../engine/agent/agent';
import { USABLE_AT_LAST } from '../../../engine/agent/window';
import { closeConversation, type TurnTaker } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { fittingNotes } from '../../notes/model/fitting';
import { isDelegatesTable } from '../../supervision/schema/subagents/state';
import { answerKeysOf, currentCriteria, pickFact } from '../model/answer-key';
import { gradeAnswers } from '../model/grade';
import { DEVELOPMENT_TOPIC } from '../schema/state';
import { criteriaBrief, questionsBrief } from './context-briefs';

const INTERLUDE = {
  maxSteps: 3,
  usable: USABLE_AT_LAST,
  tools: [],
  why: 'no tool works until you have answered the three questions, in plain text.',
  answerIn({ text, inputs }: ReplyWithCalls): string | undefined {
    const words = [text, ...inputs].join('\n');
    return /\bCRITERIA\b/i.test(words) && /\bNEXT\b/i.test(words) ? words : undefined;
  },
};

/** Asks Development the three questions, once, and grades its answers against the mission's state. */
export async function checkContext(
  context: StepContext,
  talkToDevelopment: TurnTaker,
  signal: AbortSignal,
): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const check = assertDefined(mission.context.check, 'questions');
  if (!check.fact) {
    const facts = fittingNotes(mission).shown.flatMap(({ kind, text }) =>
      kind === 'fact' && !isDelegatesTable(text) ? text : [],
    );
    const { text, cue } = pickFact(mission, facts, Math.random());
    session.record({ type: 'questions_asked', fact: text, cue });
  }
  const keys = answerKeysOf(mission, assertDefined(check.fact, 'fact to ask for'));
  const [key] = keys;
  const briefs = [
    {
      key: `criteria:${currentCriteria(mission)[0]?.id}:${key.next}`,
      text: () => criteriaBrief(mission),
      isWhole: true,
    },
    { key: `questions:${check.seq}:${check.misses.length}`, text: () => questionsBrief(mission, check), isWhole: true },
  ];
  const ending = await talkToDevelopment(context, { briefs, interlude: INTERLUDE }, signal);
  if (ending.kind === 'finished' || mission.context.check !== check) return;
  if (ending.kind === 'full') return closeConversation(context, DEVELOPMENT_TOPIC, ending);
  const answers = gradeAnswers(ending.kind === 'said' ? ending.text : '', keys);
  const tokensAfter = openConversation(mission, DEVELOPMENT_TOPIC)?.tokens ?? 0;
  session.record({ type: 'questions_answered', answers, tokensBefore: check.before, tokensAfter });
}
