import { assignmentIn, demandOf, isAssertion, isLiteral, isLoop, rowsIn } from './assertions';
import { declarationOf, isExit, isSkip, SKIPPED, type Declaration } from './declarations';
import type { Language } from './paths';
import { everyStatement, keyOf, statementsOf, type Statement } from './statements';
import type { Token } from './tokens';

/** A test, a suite, a helper or the file itself, with what it holds directly. */
export interface Unit {
  kind: Declaration['kind'] | 'file';
  path: string;
  title: string;
  line: number;
  parent?: Unit;
  marks: Set<string>;
  demands: Demand[];
  /** Every name that it mentions. */
  words: Set<string>;
  /** The lines that end the process. */
  exits: number[];
}

/** Something that a test holds the code to. */
export interface Demand {
  kind: 'assertion' | 'row' | 'value';
  key: string;
  written: string;
  line: number;
  /** What may keep it from failing its test. */
  shields: Shield[];
}

export type Shield = 'return' | 'try' | 'condition';

const EXPECTED = /^_?(expect|want|golden|exp$)|(Expected|_expected)$/i;
const TABLE = /(cases|tests|table|rows|examples|vectors|scenarios)$/i;

/** The units of a source file, each before those inside it. The first is the file. */
export function outlineOf(path: string, source: string, language: Language): Unit[] {
  const top = statementsOf(source, language);
  const all = everyStatement(top);
  const declarations = new Map(all.map((one) => [one, declarationOf(one, language)]));
  const helpers = assertingHelpers(declarations, language);
  const assertions = new Set(all.filter((one) => !declarations.get(one) && isAssertion(one, language, helpers)));
  const looped = new Set(all.filter(isLoop).flatMap(wordsOf));
  const units: Unit[] = [];
  const values: { unit: Unit; name: string; value: Token[]; statement: Statement }[] = [];
  const asserted = new Map<Unit, Set<string>>();

  const open = (declared: Pick<Unit, 'kind' | 'title'> & { marks: string[] }, line: number, parent?: Unit): Unit => {
    const unit = {
      ...declared,
      path,
      line,
      parent,
      marks: new Set(declared.marks),
      demands: [],
      words: new Set<string>(),
      exits: [],
    };
    units.push(unit);
    asserted.set(unit, new Set());
    return unit;
  };
  const demand = (
    unit: Unit,
    kind: Demand['kind'],
    key: string,
    place: Pick<Token, 'from' | 'to' | 'line'>,
    shields: Shield[] = [],
  ): void => {
    const written = source.slice(place.from, Math.min(place.to, place.from + 200));
    unit.demands.push({ kind, key: `${kind} ${key}`, written, line: place.line, shields });
  };
  const addRows = (unit: Unit, tokens: Token[]): void => {
    for (const row of rowsIn(tokens))
      demand(unit, 'row', keyOf(row), { from: row[0]?.from ?? 0, to: row.at(-1)?.to ?? 0, line: row[0]?.line ?? 1 });
  };

  const visit = (body: Statement[], owner: Unit, inherited: Shield[]): void => {
    let shields = inherited;
    for (const statement of body) {
      const declared = declarations.get(statement);
      const unit = declared ? open(declared, statement.line, owner) : owner;
      if (declared && shields.includes('return') && language === 'js' && declared.kind !== 'helper')
        unit.marks.add(SKIPPED);
      if (declared && shields.includes('condition')) unit.marks.add('now runs only under a condition');
      for (const word of wordsOf(statement)) unit.words.add(word);
      if (isExit(statement)) unit.exits.push(statement.line);
      if (!declared && isSkip(statement)) unit.marks.add(SKIPPED);
      const assignment = declared ? undefined : assignmentIn(statement);
      if (assertions.has(statement)) {
        demand(
          unit,
          'assertion',
          demandOf(statement, (inner) => assertions.has(inner)),
          statement,
          shields,
        );
        for (let above: Unit | undefined = unit; above; above = above.parent)
          for (const word of wordsOf(statement)) asserted.get(above)?.add(word);
      } else if (assignment) values.push({ unit, statement, ...assignment });
      else if (isLoop(statement)) addRows(unit, statement.tokens);
      for (const [index, block] of statement.blocks.entries()) {
        // An `if` that fails its test is the assertion, and the call that reports it is not another.
        const isReport = index === 0 && assertions.has(statement) && statement.tokens[0]?.text === 'if';
        if (!isReport) visit(block.body, unit, declared ? [] : [...shields, ...shieldOf(statement, index, assertions)]);
      }
      if (!declared && !shields.includes('return') && !assertions.has(statement) && leavesEarly(statement))
        shields = [...shields, 'return'];
    }
  };
  visit(top, open({ kind: 'file', title: path, marks: buildTags(source, language) }, 1), []);

  for (const { unit, name, value, statement } of values) {
    const isList = /^([[({]|vec|&|map|new|List|Arrays|Stream)$/.test(value[0]?.text ?? '');
    if (isList && (looped.has(name) || TABLE.test(name))) addRows(unit, value);
    else if (EXPECTED.test(name) || (asserted.get(unit)?.has(name) && isConstant(value)))
      demand(unit, 'value', keyOf(value), statement);
  }
  return units;
}

const wordsOf = ({ tokens }: Statement): string[] =>
  tokens.flatMap((token) => (token.kind === 'word' ? token.text : []));

/** A lone number or text. A variable that starts at nothing is a counter or a flag, and expects nothing. */
function isConstant(value: Token[]): boolean {
  const [first, ...rest] = value.filter((token) => token.text !== '-');
  return first !== undefined && rest.length === 0 && isLiteral(first) && !/^(0|""|false|False)$/.test(first.text);
}

function assertingHelpers(declarations: Map<Statement, Declaration | undefined>, language: Language): Set<string> {
  const none = new Set<string>();
  const asserts = ({ blocks }: Statement): boolean =>
    blocks.some((block) => everyStatement(block.body).some((inner) => isAssertion(inner, language, none)));
  return new Set(
    [...declarations].flatMap(([one, declared]) => (declared?.kind === 'helper' && asserts(one) ? declared.title : [])),
  );
}

function shieldOf(statement: Statement, index: number, assertions: Set<Statement>): Shield[] {
  const { code, blocks } = statement;
  if (/^if\b|^while\(?[fF]alse/.test(code)) return /^if __name__/.test(code) ? [] : ['condition'];
  if (/^with (contextlib\.)?suppress\(|catch_unwind\(/.test(code)) return ['try'];
  if (index > 0 || !/^try\b.*\}(catch|except)/.test(code)) return [];
  const passesOn = (one: Statement): boolean =>
    assertions.has(one) || /^(throw|raise)\b|\b(done|reject|fail)\(\w/.test(one.code);
  return blocks.slice(1).some((block) => everyStatement(block.body).some(passesOn)) ? [] : ['try'];
}

function leavesEarly({ code, blocks }: Statement): boolean {
  if (/^(return|continue|break)\b/.test(code)) return true;
  if (!/^if\b/.test(code)) return false;
  return /\)(return|continue|break)\b/.test(code) || blocks.some((block) => block.body.some(leavesEarly));
}

function buildTags(source: string, language: Language): string[] {
  const tags = language === 'go' ? /^\/\/(?:go:build| \+build) (.{1,200})/m.exec(source)?.[1] : undefined;
  return tags
    ? [
        `is now built only under ${tags
          .replace(/&&|\|\||[(),]/g, ' ')
          .trim()
          .split(/\s+/)
          .join(' ')}`,
      ]
    : [];
}
