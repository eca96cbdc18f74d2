import { codeSpan } from '../../../../lib/read-markdown';
import { pathsIn } from './scope-paths';

/** What the approved plan lets off. It is written in labelled lines, so that the owner reads and edits it with the rest. */
export interface Terms {
  /** Globs of existing tests that the mission may change. */
  testsMayChange: string[];
  /** False when the plan says that no doc needs to change. */
  docs: boolean;
  /** What may be mocked, in the owner's words. */
  mocks: string;
}

const TESTS = /^(tests?(that|which)?(may|can)change|changeabletests|(允许|可以?)修改的测试)$/;
const DOCS = /^(docs?|documentation|文档)$/;
const MOCKS = /^(mocks?(allowed)?|allow(ed)?mocks?|允许(mock|模拟))$/;
const NONE = /^(none|no|false|not? (needed|required|changes?|updates?)|n\/a|无|不需要|\[\]$)(?![\p{L}\d/]|[.-]\w)/iu;

/** Master can write the contract, so mocks are read from the goal alone. */
export function termsOf({ goal, contract }: Record<'goal' | 'contract', { text: string }>): Terms {
  const both = `${goal.text}\n\n${contract.text}`;
  const given = (text: string, label: RegExp): string[] => valuesOf(text, label).filter((value) => !NONE.test(value));
  return {
    testsMayChange: given(both, TESTS).flatMap((value) => pathsIn(value.replace(/^\[(.*)\]$/, '$1')) ?? []),
    docs: !valuesOf(both, DOCS).some((value) => NONE.test(value)),
    mocks: given(goal.text, MOCKS).join('; '),
  };
}

export function writeTerms({ testsMayChange, docs }: Omit<Terms, 'mocks'>): string[] {
  return [
    ...(testsMayChange.length > 0 ? [`Tests that may change: ${testsMayChange.map(codeSpan).join(', ')}`] : []),
    ...(docs ? [] : ['Docs: none needed']),
  ];
}

/** What follows a label on its own line, and in a list right below it. A heading is a label too. */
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
