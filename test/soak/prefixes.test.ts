import { LAST, STRETCHES, undisturbed } from './course';
import { prefixesOf, resumeFromEach } from './resume';
import { IS_QUICK, randomFor, someOf } from './setting';

describe("a resume from each prefix of the example's journal", function () {
  this.timeout(30 * 60_000);
  let reference;

  before(async () => (reference = await undisturbed()));

  for (const [stretch, name] of STRETCHES.slice(0, LAST + 1).entries()) {
    it(`within ${name}`, async function () {
      const all = prefixesOf(reference, stretch);
      const prefixes = IS_QUICK ? someOf(all, 1, randomFor(name)) : all;
      this.test.title += `: ${prefixes.length} of events ${all[0]} to ${all.at(-1)}`;
      await resumeFromEach(reference, prefixes);
    });
  }
});
