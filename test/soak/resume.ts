import assert from 'node:assert/strict';
import { assertSameCourse, GATE, isLandmark, runThrough } from './course';

/** The numbers of the events after which the mission is in this stretch. The gate's has those after it too. */
export function prefixesOf({ history }, stretch) {
  const landmarks = history.filter(isLandmark).map(({ seq }) => seq);
  const [first, next] = [landmarks[stretch - 1] ?? 1, stretch === GATE ? Infinity : landmarks[stretch]];
  return history.map(({ seq }) => seq).filter((seq) => seq >= first && seq < next);
}

/** Puts the disk back to each of these events, resumes from there, and compares. It names every one that fails. */
export async function resumeFromEach(reference, stretch, prefixes) {
  const { shop, history } = reference;
  const failures = [];
  for (const seq of prefixes) {
    reference.restore(seq);
    const earlier = history.slice(0, seq);
    assert.deepEqual(shop.read().history, earlier);
    const ending = await runThrough(shop.start(['resume']), stretch, earlier);
    try {
      await shop.assertClean();
      assert.deepEqual(shop.read().history.slice(0, seq), earlier);
      assertSameCourse(shop, reference, stretch, ending);
    } catch (error) {
      failures.push(`After event ${seq}, ${earlier.at(-1).type}: ${error.message}`);
    }
  }
  assert.ok(prefixes.length > 0 && failures.length === 0, failures.join('\n\n'));
}
