import { estimateTokens } from '../conversation';
import { type Mission, windowOf } from '../mission';
import { notesOf } from '../notes/state';
import type { Assertion, Feature } from '../plan';
import { currentFeature, isWaiting, openMilestone } from '../queue';
import { oneLine } from '../text';
import { assertionsOf } from '../trials';
import { cueOf } from './cue';
import type { AnswerKey } from './grading/key';

/**
 * What the mission's state says the three answers are. When a milestone's features are all handed off, two readings
 * are right: that its last feature is still being proven, and that the next milestone has begun.
 */
export function answerKeysOf(mission: Mission, fact: AnswerKey['fact']): [AnswerKey, ...AnswerKey[]] {
  const keyFor = (next: Feature | undefined, milestone: string | undefined): AnswerKey => {
    const criteria = presentCriteria(mission, milestone);
    const unasked = (each: Assertion): boolean => !criteria.includes(each);
    return {
      criteria,
      alsoTrue: milestoneAssertions(mission, milestone)
        .filter(unasked)
        .map(({ id }) => id),
      otherAssertions: mission.plan.contract.assertions.filter(unasked),
      next: next ?? null,
      otherFeatures: mission.features.filter((each) => each !== next),
      fact,
      otherFacts: notesOf(mission, 'fact').flatMap(({ text }) => (text === fact.text ? [] : text)),
    };
  };
  const coming = comingFeature(mission);
  const present = keyFor(coming, openMilestone(mission));
  const last = mission.features.find(({ id }) => id === mission.slices.at(-1)?.feature);
  return currentFeature(mission) ? [present] : [present, keyFor(last, (coming ?? last)?.milestone)];
}

/** The milestone's assertions or, of more than the window has room to recite, the page that the work is on. */
export function presentCriteria(mission: Mission, milestone = openMilestone(mission)): Assertion[] {
  const all = milestoneAssertions(mission, milestone);
  const tokens = estimateTokens(all.map(describeCriterion).join('\n- '));
  const size = Math.max(1, Math.floor((all.length * Math.min(windowOf(mission) * 0.07, 4000)) / Math.max(tokens, 1)));
  const claimed = comingFeature(mission)?.fulfills ?? [];
  const index = all.findIndex(({ id }) => claimed.includes(id));
  const start = Math.floor(Math.max(index, 0) / size) * size;
  return all.slice(start, start + size);
}

export function describeCriterion({ id, title }: Pick<Assertion, 'id' | 'title'>): string {
  return `${id}: ${oneLine(title, 160)}`;
}

/** The feature under way, or the one that comes next, also in a later milestone. */
export function comingFeature(mission: Mission): Feature | undefined {
  return currentFeature(mission) ?? mission.features.find((each) => isWaiting(mission, each));
}

/** One of these facts, or the goal if there are none. `chance` is from 0 up to 1. */
export function pickFact({ plan }: Mission, facts: string[], chance: number): AnswerKey['fact'] {
  const text = facts[Math.floor(chance * facts.length)];
  if (text === undefined) return { text: oneLine(`${plan.goal.title}\n${plan.goal.text}`, 1000), cue: '' };
  const others = facts.filter((each) => each !== text);
  return { text, cue: cueOf(text, others) };
}

function milestoneAssertions(mission: Mission, milestone: string | undefined): Assertion[] {
  return assertionsOf(mission, milestone === undefined ? null : [milestone]);
}
