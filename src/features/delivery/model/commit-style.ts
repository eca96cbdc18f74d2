import { oneLine } from '../../../lib/text';

const SHOWN = 5;
/** Fewer subjects than this show no style. */
const MIN_SUBJECTS = 3;
/** Subjects that tools write: releases, reverts and updates of dependencies. */
const AUTOMATIC = /^(revert |merge )|\b(bump|autoupdate)\b|\(deps[\w-]*\)|\bv?\d+\.\d+\.\d+/i;

/** Quotes a few of a repository's recent subjects as examples. Returns '' if there are too few. */
export function describeStyle(subjects: string[]): string {
  // GitHub adds the pull request's number on merging, and a model that copied it would invent one.
  const written = subjects.filter((each) => !AUTOMATIC.test(each)).map((each) => each.replace(/( \(#\d+\))+$/, ''));
  const examples = [...new Set(written)].filter(Boolean).slice(0, SHOWN);
  if (examples.length < MIN_SUBJECTS) return '';
  return [
    "Recent commit subjects, whose style your handoff's first line follows:",
    ...examples.map((each) => `| ${oneLine(each, 80)}`),
  ].join('\n');
}
