import type { Language } from './paths';
import { codeOf, keyOf, outermost, partsAt, type Statement } from './statements';

/** A statement that opens a test, a group of tests, or a function that tests may call. */
export interface Declaration {
  kind: 'test' | 'suite' | 'helper';
  title: string;
  /** What keeps it from running or from failing, as the end of a sentence. */
  marks: string[];
}

export const SKIPPED = 'is now skipped';
export const ONLY = 'is now marked "only", which silences other tests';
const MAY_FAIL = 'is now expected to fail';
const NOT_FOUND = 'is no longer found by the runner';

export function declarationOf(statement: Statement, language: Language): Declaration | undefined {
  return { js, python, go, rust, java }[language](statement);
}

const marksOf = (...found: [boolean, string][]): string[] => found.flatMap(([isSo, mark]) => (isSo ? mark : []));

function js({ code, tokens, blocks }: Statement): Declaration | undefined {
  const call =
    /^(?:await |return |void )?(?:(?:[a-z]?t\d?|Deno)\.(?=test))?([xf]?)(it|test|specify|describe|suite|context)((?:\.\w+|\[""\])*)(?:\(|"")/.exec(
      code,
    );
  const [, prefix, word = '', chain = ''] = call ?? [];
  const start = outermost(tokens).findLast((at) => tokens[at]?.text === '(' && tokens[at - 1]?.text !== 'timeout');
  const [title = [], ...rest] = call && start !== undefined ? partsAt(tokens, start) : [];
  const isTitled = title[0]?.kind === 'string' || rest.length > 0;
  if (
    !call ||
    !isTitled ||
    /\.(before|after|use|step|extend|set)/.test(chain) ||
    (title[0]?.kind !== 'string' && blocks.length === 0)
  ) {
    const [, declared, assigned] =
      /^(?:export )?(?:default )?(?:async )?function[ *]([\w$]+)|^(?:export )?(?:const|let|var) ([\w$]+)=(?:async ?)?(?:function|\(|[\w$]+=>)/.exec(
        code,
      ) ?? [];
    const name = declared ?? assigned;
    return name && blocks.length > 0 ? { kind: 'helper', title: name, marks: [] } : undefined;
  }
  const options = rest
    .filter((part) => part[0]?.text === '{')
    .map(codeOf)
    .join();
  const has = (names: string): boolean =>
    new RegExp(`\\.(${names})\\b`).test(chain) || new RegExp(`[{,](${names})([,}]|:(?!false))`).test(options);
  return {
    kind: /describe|suite|context/.test(word + chain) ? 'suite' : 'test',
    title: title.map((token) => (token.kind === 'string' ? token.text.slice(1, -1) : token.text)).join(''),
    marks: marksOf(
      [prefix === 'x' || has('skip|todo|fixme|skipIf|runIf') || chain.includes('[') || rest.length === 0, SKIPPED],
      [prefix === 'f' || has('only'), ONLY],
      [has('failing|fails|fail|expectFailure'), MAY_FAIL],
    ),
  };
}

/** The name after a keyword such as `def`, and the code before that keyword. */
function headed({ tokens }: Statement, keyword: RegExp): { word: string; title: string; head: string } | undefined {
  const at = outermost(tokens).find(
    (place) => keyword.test(tokens[place]?.text ?? '') && tokens[place + 1]?.kind === 'word',
  );
  if (at === undefined) return undefined;
  // The rows of a table are judged apart, so a mark on a new row does not count against the whole test.
  const head = outermost(tokens.slice(0, at)).flatMap((place) => tokens[place] ?? []);
  return { word: tokens[at]?.text ?? '', title: tokens[at + 1]?.text ?? '', head: codeOf(head) };
}

function python(statement: Statement): Declaration | undefined {
  const { word, title = '', head = '' } = headed(statement, /^(def|class)$/) ?? {};
  if (!word) return undefined;
  const isTest = title.startsWith('test') && !head.includes('fixture');
  const isHidden = word === 'class' && !title.startsWith('Test') && !statement.code.includes(`class ${title}(`);
  return {
    kind: word === 'class' ? 'suite' : isTest ? 'test' : 'helper',
    title,
    marks: marksOf(
      [/[@._]skip/i.test(head), SKIPPED],
      [/xfail|expectedFailure/.test(head), MAY_FAIL],
      [isHidden, NOT_FOUND],
    ),
  };
}

function go({ code, tokens, blocks }: Statement): Declaration | undefined {
  const subtest = /^\w+\.Run\("",func/.test(code) ? tokens[4]?.text.slice(1, -1) : undefined;
  if (subtest) return { kind: 'test', title: subtest, marks: [] };
  const title = /^func(?: |\([^)]*\))(\w+)[([]/.exec(code)?.[1];
  if (!title || blocks.length === 0) return undefined;
  const isTest = /^(Test|Fuzz|Example)(?![a-z])/.test(title) && title !== 'TestMain';
  return { kind: isTest ? 'test' : 'helper', title, marks: [] };
}

function rust(statement: Statement): Declaration | undefined {
  const { word, title = '' } = headed(statement, /^(fn|mod)$/) ?? {};
  if (!word) return undefined;
  const { tokens } = statement;
  const attributes = outermost(tokens).flatMap((at) => (tokens[at - 1]?.text === '#' ? partsAt(tokens, at) : []));
  const has = (pattern: RegExp): boolean => attributes.some((attribute) => pattern.test(codeOf(attribute)));
  const conditions = attributes.filter((attribute) => /^cfg\((?!test\))/.test(codeOf(attribute)));
  return {
    kind: word === 'mod' ? 'suite' : has(/^(\w+::)*(\w+_test|test|rstest|test_case|quickcheck)\b/) ? 'test' : 'helper',
    title,
    marks: [
      ...marksOf([has(/^ignore|^cfg_attr\((?!miri).*,ignore/), SKIPPED], [has(/^should_panic/), MAY_FAIL]),
      ...conditions.map(
        (condition) => `is now built only under ${keyOf(condition.slice(1)).replaceAll('\t', ' ').slice(0, 80)}`,
      ),
    ],
  };
}

function java(statement: Statement): Declaration | undefined {
  const { tokens, blocks, code } = statement;
  if (blocks.length === 0) return undefined;
  const outside = outermost(tokens);
  const head = codeOf(outside.flatMap((at) => tokens[at] ?? []));
  const isOff = /[@.](Disabled|Ignore|Enabled)/.test(head) || code.includes('enabled=false');
  const type = headed(statement, /^class$/);
  if (type)
    return {
      kind: 'suite',
      title: type.title,
      marks: marksOf([isOff, SKIPPED], [/\babstract\b/.test(type.head), NOT_FOUND]),
    };
  const start = outside.findLast((at) => tokens[at]?.text === '(') ?? 0;
  const title = tokens[start - 1]?.text ?? '';
  if (
    !/[\w>\]] ?\w+\((throws [\w.,]+)?\{\}$/.test(head) ||
    /^(if|else|for|while|try|switch|do|return|new)\b|=/.test(head)
  )
    return undefined;
  const isTest = /[@.](\w*Test|TestFactory|TestTemplate)\b/.test(head) || /^public void test/.test(head);
  return {
    kind: isTest ? 'test' : 'helper',
    title,
    marks: marksOf(
      [isOff, SKIPPED],
      [/Test\(expected/.test(code), MAY_FAIL],
      [isTest && /\b(private|static) /.test(head), NOT_FOUND],
    ),
  };
}
