import assert from 'node:assert/strict';
import { statSync, truncateSync } from 'node:fs';
import { apply, fold } from '../../src/app/fold';
import { assertSameCourse, isLandmark, isOver, LAST } from './course';
import { outcomeOf } from './outcome';
import { randomFor } from './setting';

/** A fault that many prefixes share would otherwise take hours to report. */
const MAX_FAILURES = 5;

/** The numbers of the events after which the mission is in this stretch. The gate's has those after it too. */
export function prefixesOf({ history }, stretch) {
  const landmarks = history.filter(isLandmark).map(({ seq }) => seq);
  const [first, next] = [landmarks[stretch - 1] ?? 1, isOver(stretch) ? Infinity : landmarks[stretch]];
  return history.map(({ seq }) => seq).filter((seq) => seq >= first && seq < next);
}

/** Resumes after each of these events, and names those that fail. */
export async function resumeFromEach(reference, prefixes) {
  const take = follower(reference.history.slice(0, 1));
  const waypoints = [undefined, ...reference.history.slice(1).map(take)];
  const failures = [];
  for (const seq of prefixes) {
    const isTorn = seq < reference.history.length && randomFor(`prefix ${seq}`)() < 0.5;
    const where = `After event ${seq}, ${reference.history[seq - 1].type}${isTorn ? ', with the next one torn' : ''}`;
    putBack(reference, seq, isTorn);
    await resumeFrom(reference, seq, waypoints).catch(({ message }) => failures.push(`${where}: ${message}`));
    if (failures.length === MAX_FAILURES) break;
  }
  assert.ok(prefixes.length > 0 && failures.length === 0, failures.join('\n\n'));
}

/** The disk as it was just after this event was written or, if `isTorn`, while the next one was. */
function putBack({ shop, restore }, seq, isTorn) {
  restore(isTorn ? seq + 1 : seq);
  if (isTorn) truncateSync(shop.journal(), statSync(shop.journal()).size - 10);
}

/**
 * A resumed mission is followed until it stands where the undisturbed one stood at a later event, since what comes from
 * there is the case of that longer prefix. One that has not rejoined by the end of a validation is compared there.
 */
async function resumeFrom(reference, seq, waypoints) {
  const { shop, history } = reference;
  const earlier = history.slice(0, seq);
  const take = follower(earlier);
  let stretch = earlier.filter(isLandmark).length - 1;
  // The handoff's call may have no result yet, which only Development's next request shows.
  let owesRequest = earlier.at(-1).type === 'slice_finished';
  let hasRejoined = false;

  const runner = shop.start(['resume']);
  await runner.reach((event) => {
    const waypoint = take(event);
    if (isLandmark(event)) stretch++;
    if (event.type === 'model_replied' && event.role === 'development') owesRequest = false;
    // After a passed gate the runner has the report still to write. A failed one is compared at once, which names why.
    if (isOver(stretch)) return event.type === 'validation_finished' && event.failures.length > 0;
    hasRejoined = !owesRequest && waypoint !== undefined && waypoints.indexOf(waypoint) >= seq;
    return hasRejoined || stretch === LAST || (event.type === 'validation_finished' && !owesRequest);
  });
  const ending = await runner.kill('runner');
  await shop.assertClean();
  assert.deepEqual(shop.read().history.slice(0, seq), earlier);
  if (!hasRejoined) assertSameCourse(shop, reference, ending, ending.code === 'SIGKILL' ? stretch : LAST);
}

/** Gives the function that takes each further event. At a waypoint, that gives as a text where the mission stands. */
function follower(earlier) {
  const events = [...earlier];
  const mission = fold(structuredClone(events));
  return (event) => {
    events.push(event);
    apply(mission, structuredClone(event));
    if (!isWaypoint(event, mission)) return undefined;
    return JSON.stringify([event.type, event.by, event.command, event.snapshot, outcomeOf(events, mission)]);
  };
}

/** There the tree is known and nothing goes on beside the main step. Within a trial, the services' memory counts too. */
function isWaypoint({ type, by }, { slices, pitfalls: { lessons, unfiled } }) {
  const isAlone = !slices.some(({ awaitsInspection }) => awaitsInspection) && !lessons.some(({ isDue }) => isDue);
  const isKnown = type === 'command_started' ? by !== 'acceptance' : type === 'verdict_given';
  return isKnown && isAlone && unfiled.size === 0;
}
