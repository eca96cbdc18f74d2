import type { TestResults } from '../../../../lib/output/test-results';
import { plural, someOf } from '../../../../lib/text';
import type { TextChange } from './text-change';

/** Which of the baseline's tests a later run lacks, if any. Those that were in a `free` file may go. */
export function describeLoss(
  before: TestResults,
  now: TestResults,
  free: TextChange[],
  mayBeFewer: boolean,
): string | undefined {
  const ran = new Set([...now.passed, ...now.failed]);
  // A file that could not be loaded is named in place of its tests.
  const known = [...before.passed, ...before.failed.filter((name) => !/^\S+\.\w{1,4}$/.test(name))];
  const knownNames = new Set(known);
  const isFree = (name: string): boolean => {
    const title =
      name
        .split(/ > |::|[#./]/)
        .at(-1)
        ?.replace(/\[.*$/, '') || name;
    return free.some(({ path, before: text }) => name.includes(path) || text?.includes(title));
  };
  // A test that was put into another suite still runs, under a longer name.
  const newTitles = [...ran].filter((name) => !knownNames.has(name)).map((name) => name.split(' > ').at(-1));
  const isRegrouped = (name: string): boolean => {
    const index = newTitles.indexOf(name.split(' > ').at(-1));
    return index >= 0 && newTitles.splice(index, 1).length > 0;
  };
  // With a summary and no names, the output was cut or is terse, and only the counts can tell.
  const lost =
    ran.size === 0 && now.counts?.ran
      ? []
      : known.filter((name) => !ran.has(name) && !isRegrouped(name) && !isFree(name));
  if (lost.length > 0) return `${plural(lost.length, 'test')} of the baseline no longer ran: ${someOf(lost, 10, '; ')}`;
  const [had, has] = [before.counts?.ran ?? 0, now.counts?.ran ?? ran.size];
  return has < had && !mayBeFewer ? `${plural(had, 'test')} ran in the baseline, and now only ${has}` : undefined;
}
