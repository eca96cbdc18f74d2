import { assertionsOf } from '../../../core/checks';
import { estimateTokens } from '../../../core/conversation';
import { type Mission, windowOf } from '../../../core/mission';
import type { Assertion, Feature } from '../../../core/plan';
import { currentFeature, isWaiting, openMilestone } from '../../../core/queue';
import { oneLine } from '../../../lib/text';
import { wordsOf } from '../../../lib/words';
import { notesOf } from '../../notes/schema/state';

/** The expected answers to the three questions of a context check, derived from the mission's state. */
export interface AnswerKey {
  /** The assertions that must be named. The milestone may have more than the window has room for. */
  criteria: Pick<Assertion, 'id' | 'title'>[];
  milestoneIds: string[];
  contractIds: string[];
  /** The id of the current or next feature. Undefined when no feature is left. */
  next: string | undefined;
  featureIds: string[];
  /** A correction by the owner or a noted fact. With neither, `text` is the goal and `cue` is empty. */
  fact: { text: string; cue: string };
  /** True statements that were not asked for. An answer that gives one of them is graded `uncertain`, not `wrong`. */
  otherFacts: string[];
}

/**
 * Returns the acceptable answer keys. Once all of a milestone's features are handed off there are two, since it is
 * right to say either that its last feature is still being validated or that the next milestone has begun.
 */
export function answerKeysOf(mission: Mission, fact: AnswerKey['fact']): [AnswerKey, ...AnswerKey[]] {
  const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id);
  const corrections = latestCorrections(mission);
  const facts = notesOf(mission, 'fact').map(({ text }) => text);
  const keyFor = (next: Feature | undefined, milestone: string | undefined): AnswerKey => ({
    criteria: currentCriteria(mission, milestone),
    milestoneIds: idsOf(milestoneAssertions(mission, milestone)),
    contractIds: idsOf(mission.plan.contract.assertions),
    next: next?.id,
    featureIds: idsOf(mission.features),
    fact,
    otherFacts: [...corrections, ...facts, ...(corrections.includes(fact.text) ? [mission.plan.goal.title] : [])],
  });
  const coming = upcomingFeature(mission);
  const present = keyFor(coming, presentMilestone(mission));
  const last = mission.features.find(({ id }) => id === mission.slices.at(-1)?.feature);
  return currentFeature(mission) ? [present] : [present, keyFor(last, (coming ?? last)?.milestone)];
}

/**
 * Returns the milestone's assertions. If there are too many for the model's context window, splits them into pages and
 * returns the page with the current feature's assertions.
 */
export function currentCriteria(mission: Mission, milestone = presentMilestone(mission)): Assertion[] {
  const all = milestoneAssertions(mission, milestone);
  const tokens = estimateTokens(all.map(describeCriterion).join('\n- '));
  const size = Math.max(1, Math.floor((all.length * Math.min(windowOf(mission) * 0.07, 4000)) / Math.max(tokens, 1)));
  const claimed = upcomingFeature(mission)?.fulfills ?? [];
  const index = all.findIndex(({ id }) => claimed.includes(id));
  const start = Math.floor(Math.max(index, 0) / size) * size;
  return all.slice(start, start + size);
}

/** The milestone of the feature under way, which is a later one while the open milestone is validated. */
function presentMilestone(mission: Mission): string | undefined {
  return currentFeature(mission)?.milestone ?? openMilestone(mission);
}

export function describeCriterion({ id, title }: Pick<Assertion, 'id' | 'title'>): string {
  return `${id}: ${oneLine(title, 160)}`;
}

/** The feature under way, or the one that comes next, also in a later milestone. */
export function upcomingFeature(mission: Mission): Feature | undefined {
  return currentFeature(mission) ?? mission.features.find((each) => isWaiting(mission, each));
}

/** What the owner wrote in the latest review that corrected the work. The text of an approval corrects nothing. */
export function latestCorrections({ review: { history: reviews } }: Mission): string[] {
  const written = reviews.map(({ ruling, text, comments }) =>
    [ruling === 'approve' ? '' : text, ...comments.map((comment) => comment.text)].filter((each) => each.trim()),
  );
  return (written.findLast((remarks) => remarks.length > 0) ?? []).slice(0, 3).map((each) => oneLine(each, 300));
}

/** Picks the fact to ask for: an owner's correction, else one of `facts`, else the goal. `chance` is in [0, 1). */
export function pickFact(mission: Mission, facts: string[], chance: number): AnswerKey['fact'] {
  const { goal } = mission.plan;
  const corrections = latestCorrections(mission);
  const choices = corrections.length > 0 ? corrections : facts;
  const text = choices[Math.floor(chance * choices.length)];
  if (text === undefined) return { text: oneLine(`${goal.title}\n${goal.text}`, 1000), cue: '' };
  return { text, cue: cueOf(text) };
}

/**
 * Returns the hint by which a question names a fact without giving it away: its first content words (at most three, at
 * most half of them, and none with a number). The hint is never empty.
 */
export function cueOf(fact: string): string {
  const words = (fact.match(/\p{sc=Han}{1,2}|[^\s\p{sc=Han},;:"`]+/gu) ?? []).filter(
    (word) => wordsOf(word).size > 0 && !/\d/.test(word),
  );
  const first = words.slice(0, Math.min(3, Math.floor(words.length / 2)));
  const cue = first.join(' ').replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, '');
  return cue || `${[...fact].slice(0, Math.min(fact.length / 3, 12)).join('')}…`;
}

function milestoneAssertions(mission: Mission, milestone: string | undefined): Assertion[] {
  return assertionsOf(mission, milestone === undefined ? null : [milestone]);
}
