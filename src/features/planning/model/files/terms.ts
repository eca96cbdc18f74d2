import { codeSpan } from '../../../../lib/read-markdown';
import { oneLine } from '../../../../lib/text';
import { EXCEPTION, pathsIn } from './scope-paths';

/**
 * The exemptions that the approved plan grants. They are written as labelled lines in the goal or contract, so that the
 * owner reads and edits them with the rest of the plan.
 */
export interface Terms {
  /** Paths, globs or names of existing tests that the mission may change. */
  testsMayChange: string[];
  /** Globs of files that count as tests, besides those with the usual names. */
  testPaths: string[];
  /** False when the plan says that no doc needs to change. */
  docs: boolean;
  /** What may be mocked, in the owner's words. */
  mocks: string;
}

const TESTS = /^(tests?(that|which)?(may|can)change|changeabletests|(允许|可以?)修改的测试)$/;
const TEST_PATHS = /^(testpaths?|测试路径)$/;
const DOCS = /^(docs?|documentation|文档)$/;
const MOCKS = /^(mocks?(allowed)?|allow(ed)?mocks?|允许(mock|模拟))$/;
const DROPS = /^(dropsearlierassertions?|放弃之前的断言)$/;
const NONE = /^(none|no|false|not? (needed|required|changes?|updates?)|n\/a|无|不需要|\[\]$)(?![\p{L}\d/]|[.-]\w)/iu;

/** Reads the plan's exemptions. Only the goal can allow mocks, because Master may have written the contract. */
export function termsOf({ goal, contract }: Record<'goal' | 'contract', { text: string }>): Terms {
  const both = `${goal.text}\n\n${contract.text}`;
  const given = (text: string, label: RegExp): string[] => valuesOf(text, label).filter((value) => !NONE.test(value));
  const listed = (label: RegExp): string[] => given(both, label).map((value) => value.replace(/^\[(.*)\]$/, '$1'));
  return {
    testsMayChange: listed(TESTS).flatMap(testsIn),
    testPaths: listed(TEST_PATHS).flatMap((value) => pathsIn(value) ?? []),
    docs: !valuesOf(both, DOCS).some((value) => NONE.test(value)),
    mocks: given(goal.text, MOCKS).join('; '),
  };
}

export function writeTerms({ testsMayChange, testPaths, docs }: Omit<Terms, 'mocks'>): string[] {
  return [
    ...(testsMayChange.length > 0 ? [`Tests that may change: ${testsMayChange.map(codeSpan).join(', ')}`] : []),
    ...(testPaths.length > 0 ? [`Test paths: ${testPaths.map(codeSpan).join(', ')}`] : []),
    ...(docs ? [] : ['Docs: none needed']),
  ];
}

/** Reads a list of paths or test names. A name may hold a comma, so text without quotes also counts as one name. */
function testsIn(value: string): string[] {
  const paths = pathsIn(value);
  if (paths) return paths;
  const parts = [...value.matchAll(/\s*(?:`([^`]+)`|"([^"]+)"|“([^”]+)”|'([^']+)'|([^,;，；、]+))/g)];
  const names = parts.map((part) => part.slice(1).join('').trim()).filter((name) => name && !/^(and|or)$/.test(name));
  const bare = parts.flatMap((part) => part[5] ?? []);
  // In "tests/, except tests/a.js" the first part alone would allow too much.
  if (bare.some((part) => EXCEPTION.test(part))) return [value];
  const whole = bare.length === parts.length ? [value] : [];
  return [...new Set([...names, ...whole])].filter((name) => !name.startsWith('!'));
}

/** An earlier mission's assertion that a follow-up does not keep. */
export interface Drop {
  id: string;
  reason: string;
}

/** Reads lines such as `Drops earlier assertions: VAL-1, VAL-2 (the reason)`. */
export function dropsIn(text: string): Drop[] {
  return valuesOf(text, DROPS)
    .filter((value) => !NONE.test(value))
    .flatMap((value) => {
      const [, ids = '', rest = ''] = /^([^(（:：]*).?(.*)$/.exec(value) ?? [];
      const reason = rest.replace(/[)）]\.?$/, '').trim();
      const words = ids.split(/[\s,;，、`]+/).map((word) => word.replace(/\.$/, ''));
      return words.filter((word) => word && word !== 'and').map((id) => ({ id, reason }));
    });
}

export function writeDrop({ id, reason }: Drop): string {
  return `Drops earlier assertion: ${codeSpan(id)}${reason ? ` (${oneLine(reason, 300)})` : ''}`;
}

/** Returns the values of a label or heading: the rest of its line, or the items of a list directly below it. */
function valuesOf(text: string, label: RegExp): string[] {
  const values: string[] = [];
  let isOpen = false;
  for (const line of text.split('\n').map((each) => each.slice(0, 2000).trim())) {
    const item = /^([-*+]|\d+[.)])\s+(.*)$/.exec(line)?.[2];
    const [name = '', ...rest] = (item ?? line).split(/[:：]/);
    const isLabel = rest.length > 0 || line.startsWith('#');
    if (isLabel && label.test(name.replace(/[\s#*_-]/g, '').toLowerCase())) {
      const value = rest
        .join(':')
        .replace(/^\*\*(?=\s|$)/, '')
        .trim();
      if (value) values.push(value);
      isOpen = !value;
    } else if (isOpen && item !== undefined) values.push(item);
    else if (line !== '') isOpen = false;
  }
  return values;
}
