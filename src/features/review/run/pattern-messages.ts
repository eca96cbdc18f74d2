import { newEditsOf, type Pattern, patternOf } from '../../../core/calibration';
import type { Role } from '../../../core/conversation';
import { type Mission, sliceById } from '../../../core/mission';
import { isWaiting } from '../../../core/queue';
import type { PendingMessage } from '../../../engine/agent/agent';
import { bullets, section, sections, share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import { diffForReview } from '../../validation/run/work';
import { remarksOf, type Review } from '../schema/review';

const MAX_REVIEWS = 20;
const MAX_EXAMPLE = 4000;

const BREACH =
  "If the work under review goes against a correction of the owner's, give a finding of kind drift, even in a matter of taste.";

/** What the owner said and changed in reviews, and the example that they approved. A conversation gets each once. */
export function patternMessages(session: Session, role: Role, topic: string): PendingMessage[] {
  const { mission } = session;
  const { history } = mission.review;
  const corrections = history.filter((review) => remarksOf(review).length > 0 || review.edits);
  // The reasons for a rejection reach the agents as a ruling.
  const shown = corrections.filter(({ ruling }) => ruling !== 'reject');
  const messages: PendingMessage[] = shown
    .filter((review, index) => index >= shown.length - MAX_REVIEWS || awaitsRevision(mission, review))
    .map((review) => ({ key: `review:${history.indexOf(review)}`, text: () => describeReview(mission, review) }));
  if (role === 'master') return messages;
  const pattern = patternOf(mission);
  // The diff is worth its tokens only if the owner shaped it, and only to a conversation that did not write it.
  const showsDiff = corrections.length > 0 && (role === 'acceptance' || !mission.context.hasWorked);
  // A trial reads no code, and the example is no pattern for itself.
  const canUse = !topic.endsWith(':behaviour') && !mission.review.calibration?.slices.includes(topic);
  if (pattern && canUse) messages.push({ key: 'pattern', text: () => describePattern(session, pattern, showsDiff) });
  if (role === 'acceptance' && corrections.length > 0) messages.push({ key: 'breach', text: () => BREACH });
  return messages;
}

function describeReview(mission: Mission, review: Review): string {
  const edits = newEditsOf(mission, review);
  const remarks = bullets(remarksOf(review));
  const reach = awaitsRevision(mission, review)
    ? 'Revising that slice is an assignment of its own. These points also hold for all later work, wherever they apply.'
    : 'These points hold for all later work too, wherever they apply.';
  return section(
    `The owner's review of ${review.slice} (${sliceById(mission, review.slice).feature})`,
    sections(
      remarks && `${remarks}\n${reach}`,
      edits && `The owner made these edits by hand. They stay, and later work does likewise:\n${edits.trimEnd()}`,
    ),
  );
}

function awaitsRevision(mission: Mission, review: Review): boolean {
  return mission.features.some((each) => mission.review.revisions.get(each.id) === review && isWaiting(mission, each));
}

async function describePattern(session: Session, pattern: Pattern, showsDiff: boolean): Promise<string> {
  const { mission } = session;
  const isStored = ![pattern.from, pattern.to].some((each) => mission.lostSnapshots.has(each));
  const room = Math.min(share(mission, 0.04), MAX_EXAMPLE);
  const diff = showsDiff && isStored && (await diffForReview(session, pattern, room));
  return section('The pattern that later slices must follow', sections(pattern.description, diff && diff.trimEnd()));
}
