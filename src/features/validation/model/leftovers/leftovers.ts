import { hasScratchName } from '../../../../core/generated-paths';
import { nameOf } from '../../../../lib/paths';
import { Tally, without } from '../../../../lib/tally';
import { isTestPath } from '../../../proof/model/split/test-paths';
import { basesIn, leftoverLines } from './leftover-lines';
import { isForeign, isTestData } from './paths';
import { silencedChecks } from './silenced-checks';
import { type Alarm, distinct, normalised, quoted, type TextChange } from './text-change';

/** It counts only in a new file, or where it stood already. */
const GENERATED = /@generated|DO NOT EDIT|auto-?generated/i;

const NOUNS = {
  stub: 'a stub',
  todo: 'a note of unfinished work',
  debug: 'a debug line',
  fake: 'fake data',
  conflict: 'a conflict marker',
};
const ASKS = {
  stub: /\b(stub(s|bed)?|not[ _]?implemented(error)?|unimplemented|skeleton|scaffold)\b/i,
  todo: /\b(TODO|FIXME)s? (comment|marker|note)|\b(leave|add|with) (a )?`?(TODO|FIXME)\b(?! (list|app|item))/,
  fake: /\b(mock(ed)?|fake|dummy|sample|seed|demo|placeholder)[ _-]?(\w+ )?(data|users?|text|content|records?|products?|responses?|server|api)\b|lorem ipsum/i,
};

/** What the mission added and should not ship. `planned` is the approved plan's text, and what it asks for is free. */
export function leftoversIn(changes: TextChange[], planned: string): Alarm[] {
  const changed = changes
    .map(normalised)
    .filter(
      ({ path, before, after }) =>
        before !== after && !isForeign(path) && !GENERATED.test((before ?? after ?? '').slice(0, 400)),
    );
  const asked = askedFor(planned);
  const plannedNames = new Set(planned.split(/[\s`'"(),;:/\\*]+/).map((word) => word.replace(/[.!?]$/, '')));
  const bases = new Set(changed.flatMap(({ before = '', after = '' }) => basesIn(`${before}\n${after}`)));
  const read = changed.map(({ path, before = '', after = '' }) => ({
    path,
    was: leftoverLines(path, before, bases),
    is: leftoverLines(path, after, bases),
  }));
  // Old lines are claimed by their own file first, so that a copy is blamed on the file that gained it.
  const fresh = read.flatMap(({ path, was, is }) => without(is, was, keyOf).map((line) => ({ path, ...line })));
  const gone = read.flatMap(({ was, is }) => without(was, is, keyOf));
  const old = new Tally(gone, keyOf);
  // In a program about things to do, a comment may begin with the word and mean one of them.
  const isAboutTodos = /\bto-?dos?\b/.test(planned.replace(/\bTo/g, 'to')) || /\bTODO (list|app)/.test(planned);
  const lines = fresh
    .filter(({ kind, key }) => !old.take(key) && !asked.has(kind))
    .filter(({ kind, written }) => !(kind === 'todo' && isAboutTodos && !/TODO[:(]|FIXME|XXX|implement/.test(written)))
    .map(({ path, line, kind, written }) => ({
      path,
      line,
      text: `${NOUNS[kind]} was added: ${quoted(written)}`,
      ...(kind === 'todo' && !/implement/i.test(written) && { isNote: true }),
    }));
  const files = changed
    .filter(({ path, before }) => before === undefined && isScratch(path) && !plannedNames.has(nameOf(path)))
    .map(({ path }) => ({ path, text: 'this looks like a scratch file' }));
  const scratch = new Set(files.map(({ path }) => path));
  return distinct([...files, ...lines.filter(({ path }) => !scratch.has(path)), ...changed.flatMap(silencedChecks)]);
}

const keyOf = ({ key }: { key: string }): string => key;

function isScratch(path: string): boolean {
  if (isTestData(path) || /(^|\/)(fixtures?|examples?|samples?)\//.test(path))
    return /\.(bak|orig|rej|sw[op])$|~$|\.snap\.new$/.test(path);
  if (isTestPath(path) && /^foo\b/.test(nameOf(path))) return false;
  return hasScratchName(path);
}

/** A plan that says "no stubs" names them too. */
function askedFor(planned: string): Set<string> {
  const wishes = planned.split(/[.;!?]\s|\n/).filter((sentence) => {
    const prose = sentence.replace(/not[ _]?implemented/gi, '');
    return !/\b(no|not|never|without|nothing|none|avoid|remove[sd]?|replace[sd]?|instead of|rather than|implement the|fill in)\b|n't\b/i.test(
      prose,
    );
  });
  return new Set(
    Object.entries(ASKS).flatMap(([kind, words]) => (wishes.some((wish) => words.test(wish)) ? kind : [])),
  );
}
