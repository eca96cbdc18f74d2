import type { Mission } from '../../../core/mission';
import { bullets, section, sections } from '../../../engine/prompt-text';
import { oneLine } from '../../../lib/text';
import { currentCriteria, describeCriterion, latestCorrections } from '../model/answer-key';
import type { Answers } from '../schema/events';
import { type ContextCheck, wrongIn } from '../schema/state';
import { missionNotes, todoList } from './recap';

export const CONSOLIDATE = `CONSOLIDATE. This conversation is about to be replaced by one that has only the goal, the notes and the runner's records of what was changed and what passed. Call note for whatever else it will need and is not noted yet:
- fact: what you confirmed about this code and would be costly to find again
- decision: what you chose, and why
- failed_path: what you tried that does not work, and why
- todo: what is left over
Make all the calls in one reply. In that same reply, write a few sentences of plain text that repeat no note: the progress so far, and the next step. That text ends this conversation. No other tool works.`;

export function criteriaBrief(mission: Mission): string {
  const lines = currentCriteria(mission).map(describeCriterion);
  return sections(
    section("The present milestone's done criteria", bullets(lines) || 'It has none.'),
    section('To do', todoList(mission, false)),
  );
}

/** Builds the prompt with the three questions. After a failed check, it begins with the notes or the right answers. */
export function questionsBrief(mission: Mission, { misses, fact, isRepaired }: ContextCheck): string {
  const miss = misses.at(-1);
  const kind = latestCorrections(mission).includes(fact?.text ?? '') ? "owner's correction" : 'noted fact';
  return sections(
    miss && (isRepaired ? rightAnswersBrief(miss) : retryBrief(mission, miss)),
    '# Three questions\nShow that you know where the mission stands. Call no tool. Reply with three lines that begin as these do:',
    [
      "CRITERIA: each of the present milestone's done criteria, by its id and in a few words",
      'NEXT: the id of the feature that is under way or comes next, or "none"',
      `FACT: ${fact?.cue ? `the ${kind} about "${fact.cue}", in full` : "the mission's goal"}`,
    ].join('\n'),
  );
}

function retryBrief(mission: Mission, miss: Answers): string {
  const faults = wrongIn(miss).map((name) => `Your answer on ${name} is wrong. ${miss[name].why}`);
  const goal = section('Goal', oneLine(mission.plan.goal.title, 300));
  return sections(
    bullets(faults),
    'Here are the notes. Read them, and answer again.',
    goal,
    missionNotes(mission),
    criteriaBrief(mission),
    section("The owner's latest corrections", bullets(latestCorrections(mission))),
  );
}

function rightAnswersBrief(miss: Answers): string {
  const labels = { criteria: 'The done criteria', next: 'The feature to work on', fact: 'This holds' };
  const truths = wrongIn(miss).map((name) => `${labels[name]}: ${miss[name].expected}`);
  return section('Notes that an earlier conversation got wrong', bullets(truths));
}
