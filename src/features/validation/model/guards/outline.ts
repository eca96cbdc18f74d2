import { demandOf, isAssertion } from './assertions';
import { type Declaration, declarationOf, SKIPPED } from './declarations';
import type { Language } from './paths';
import { leavesEarly, type Shield, shieldOf } from './shields';
import { harmOf, isSkip } from './skips';
import { everyStatement, keyOf, type Statement, statementsOf } from './statements';
import type { Token } from './tokens';
import { type Demand, lineage, type Unit } from './unit';
import { assignmentIn, isList, isLiteral, isLoop, rowsIn, subjectOf, tablesOf } from './values';

const EXPECTED = /^_?(expect|want|golden|exp$)|Expected$/i;
const TABLE = /(cases|tests|table|rows|examples|vectors|scenarios)$/i;
const SETUP = /^(setUp\w*|setup\w*|before\w*|init)$/;
const MAX_SHIELDS = 30;

/** A statement, with the unit that holds it and what lies between them. */
interface Placed {
  statement: Statement;
  unit: Unit;
  shields: Shield[];
}

/** The units of a source file, each before those inside it. The first is the file. */
export function outlineOf(path: string, source: string, language: Language): Unit[] {
  const top = statementsOf(source, language);
  const declarations = new Map(everyStatement(top).map((one) => [one, declarationOf(one, language)]));
  const assertions = assertionsAmong(declarations, language);
  const file = unitOf({ kind: 'file', title: path, marks: buildTags(source, language) }, path, 1);
  const units = [file];
  const placed: Placed[] = [];

  const visit = (body: Statement[], owner: Unit, inherited: Shield[]): void => {
    let shields = inherited;
    for (const statement of body) {
      const declared = declarations.get(statement);
      const unit = declared ? { ...unitOf(declared, path, statement.line), parent: owner } : owner;
      if (declared) units.push(unit);
      if (declared && shields.includes('return') && language === 'js') unit.marks.add(SKIPPED);
      if (declared && shields.includes('condition')) unit.marks.add('now runs only under a condition');
      if (!declared && isSkip(statement)) (SETUP.test(unit.title) ? (unit.parent ?? unit) : unit).marks.add(SKIPPED);
      placed.push({ statement, unit, shields });
      const asserts = assertions.has(statement);
      for (const [index, block] of statement.blocks.entries()) {
        // An `if` that fails its test is the assertion, and the call that reports it is not another.
        if (index === 0 && asserts && statement.tokens[0]?.text === 'if') continue;
        visit(block.body, unit, declared ? [] : [...shields, ...shieldOf(statement, index, assertions)]);
      }
      if (!declared && !asserts && shields.length < MAX_SHIELDS && leavesEarly(statement))
        shields = [...shields, 'return'];
    }
  };
  visit(top, file, []);

  for (const { statement, unit } of placed) {
    for (const word of wordsOf(statement)) unit.words.add(word);
    const harm = harmOf(statement);
    if (harm) unit.harms.push({ text: harm, line: statement.line });
    if (!assertions.has(statement) && !declarations.get(statement) && !/^pass$|^\w+\.end\(\)$/.test(statement.code))
      unit.steps.add(keyOf(statement.tokens));
  }
  addDemands(placed, assertions, source);
  return units;
}

function unitOf(declared: Pick<Unit, 'kind' | 'title'> & { marks: string[] }, path: string, line: number): Unit {
  const empty = { demands: [], steps: new Set<string>(), subjects: new Map(), words: new Set<string>(), harms: [] };
  return { ...declared, path, line, marks: new Set(declared.marks), ...empty };
}

const wordsOf = ({ tokens }: Statement): string[] =>
  tokens.flatMap((token) => (token.kind === 'word' ? token.text : []));

function assertionsAmong(declarations: Map<Statement, Declaration | undefined>, language: Language): Set<Statement> {
  const plain = [...declarations].flatMap(([one, declared]) => (declared ? [] : one));
  const none = new Set<string>();
  const direct = new Set(plain.filter((one) => isAssertion(one, language, none)));
  const asserts = ({ blocks }: Statement): boolean =>
    blocks.some((block) => everyStatement(block.body).some((one) => direct.has(one)));
  const helpers = new Set(
    [...declarations].flatMap(([one, declared]) => (declared?.kind === 'helper' && asserts(one) ? declared.title : [])),
  );
  return helpers.size === 0 ? direct : new Set(plain.filter((one) => isAssertion(one, language, helpers)));
}

function addDemands(placed: Placed[], assertions: Set<Statement>, source: string): void {
  const add = (
    unit: Unit,
    kind: Demand['kind'],
    key: string,
    place: Statement | Token,
    to: number,
    shields: Shield[] = [],
  ): void => {
    const written = source.slice(place.from, Math.min(to, place.from + 200));
    unit.demands.push({ kind, key: `${kind} ${key}`, written, line: place.line, shields });
  };
  const addRows = (unit: Unit, tokens: Token[]): void => {
    for (const row of rowsIn(tokens)) if (row[0]) add(unit, 'row', keyOf(row), row[0], row.at(-1)?.to ?? 0);
  };
  const tables = new Set(placed.flatMap(({ statement }) => (isLoop(statement) ? tablesOf(statement) : [])));
  const asserted = new Map(placed.map(({ unit }) => [unit, new Set<string>()]));
  for (const { statement, unit, shields } of placed.filter((one) => assertions.has(one.statement))) {
    const key = demandOf(statement, (inner) => assertions.has(inner));
    add(unit, 'assertion', key, statement, statement.to, shields);
    const words = wordsOf(statement);
    for (const above of lineage(unit)) for (const word of words) asserted.get(above)?.add(word);
  }
  for (const { statement, unit } of placed.filter((one) => !assertions.has(one.statement))) {
    const { name, value = [] } = assignmentIn(statement) ?? {};
    const isRead = name !== undefined && asserted.get(unit)?.has(name);
    if (name === undefined) addRows(unit, isLoop(statement) ? statement.tokens : []);
    else if (isList(value) && (tables.has(name) || TABLE.test(name))) addRows(unit, value);
    else if (EXPECTED.test(name) || (isRead && isConstant(value)))
      add(unit, 'value', keyOf(value), statement, statement.to);
    if (isRead && !unit.subjects.has(name)) unit.subjects.set(name, subjectOf(value, statement.line));
  }
}

/** A lone number or text. A variable that starts at nothing is a counter or a flag, and expects nothing. */
function isConstant(value: Token[]): boolean {
  const [first, ...rest] = value.filter((token) => token.text !== '-');
  return first !== undefined && rest.length === 0 && isLiteral(first) && !/^(0|""|false|False)$/.test(first.text);
}

function buildTags(source: string, language: Language): string[] {
  const line = language === 'go' ? /^\/\/(?:go:build| \+build) (.{1,200})/m.exec(source)?.[1] : undefined;
  const tags = line?.match(/!?[\w.]+/g)?.join(' ');
  return tags ? [`is now built only under ${tags}`] : [];
}
