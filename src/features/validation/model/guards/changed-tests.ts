import { ONLY } from './declarations';
import { heirsOf, movesAmong } from './heirs';
import { outlineOf } from './outline';
import { foundBy, languageOf } from './paths';
import type { Shield } from './shields';
import { Tally, without } from './tally';
import { type Alarm, quoted, type TextChange } from './text-change';
import { type Demand, fullName, lineage, type Unit } from './unit';

const SHIELDS: Record<Shield, string> = {
  return: 'can now return before its assertions',
  try: 'now swallows the failure of an assertion',
  condition: 'now asserts only under a condition',
};

/** Compares the tests in these source files with what they were. A test may move between them, or change its name. */
export function changedTests(changes: TextChange[]): Alarm[] {
  const old = changes.flatMap(({ path, before }) => unitsOf(path, before));
  const now = changes.flatMap(({ path, after }) => unitsOf(path, after));
  const heirs = heirsOf(old, now);
  const forebears = new Map([...heirs].map(([was, is]) => [is, was]));
  const files = new Set(changes.flatMap(({ path, after }) => (after === undefined ? [] : path)));
  const hasMoved = movesAmong(now, heirs);
  const losses = old.flatMap((was): Alarm[] => {
    const is = heirs.get(was);
    if (is) return [...newMarks(was, is), ...lostDemands(was, is, hasMoved), ...changedSubjects(was, is)];
    const livesOn = was.demands.length > 0 && was.demands.every((demand) => hasMoved(demand, was));
    // A helper that is gone fails its callers, or they changed too.
    if (was.kind !== 'test' || livesOn) return [];
    return [
      { path: was.path, text: `${nameOf(was)} ${files.has(was.path) ? 'is gone' : 'was deleted with its file'}` },
    ];
  });
  return [...losses, ...now.flatMap((unit) => newHarms(unit, forebears.get(unit))), ...shadowed(old, now)];
}

const keyOf = (demand: Demand): string => demand.key;

function nameOf(unit: Unit): string {
  return unit.kind === 'file' ? 'this file' : `the ${unit.kind} ${quoted(unit.title)}`;
}

/** Of a Rust source file, only its tests and the modules that hold them. */
function unitsOf(path: string, source: string | undefined): Unit[] {
  const language = languageOf(path);
  if (source === undefined || !language) return [];
  const isInline = language === 'rust' && !/(^|\/)tests?(\/|\.rs$)/.test(path);
  if (isInline && !source.includes('test')) return [];
  const units = outlineOf(path, source, language);
  if (language === 'go')
    return units.filter((unit) => !lineage(unit).some(({ title }) => /^Benchmark[^/.]*$/.test(title)));
  if (!isInline) return units;
  const modules = new Set(
    units.flatMap((unit) => (unit.kind === 'test' && unit.parent?.kind === 'suite' ? unit.parent : [])),
  );
  const inTests = (unit: Unit): boolean =>
    lineage(unit).some(
      (one) => one.kind === 'test' || modules.has(one) || (one.kind === 'suite' && one.title === 'tests'),
    );
  return units.flatMap((unit) =>
    unit.kind === 'file' ? { ...unit, demands: [], harms: [], subjects: new Map() } : inTests(unit) ? unit : [],
  );
}

function newMarks(was: Unit, is: Unit): Alarm[] {
  if (was.kind !== 'test') return [];
  const [from, to] = [foundBy(was.path), foundBy(is.path)];
  if (from && from !== to && to !== 'name')
    return [{ path: was.path, text: `its tests moved to ${is.path}, where the runner does not find them` }];
  const had = new Set(lineage(was).flatMap((unit) => [...unit.marks]));
  return lineage(is).flatMap((unit) =>
    [...unit.marks]
      .filter((mark) => mark !== ONLY && !had.has(mark))
      .map((mark) => ({ path: is.path, line: unit.line, text: `${nameOf(unit)} ${mark}` })),
  );
}

function lostDemands(was: Unit, is: Unit, hasMoved: (demand: Demand, was: Unit) => boolean): Alarm[] {
  const left = new Tally(is.demands, keyOf);
  const renamed = renamesIn(was, is);
  const lost: Demand[] = [];
  const alarms: Alarm[] = [];
  const kept = new Set(is.demands.map(keyOf));
  for (const demand of was.demands) {
    const same =
      left.take(demand.key) ?? left.take(demand.key.replace(/(?<=\s)[\w$]+/g, (word) => renamed.get(word) ?? word));
    if (!same && !hasMoved(demand, was) && !(demand.kind === 'value' && kept.has(demand.key))) lost.push(demand);
    const shield = same && without(same.shields, demand.shields)[0];
    if (shield) alarms.push({ path: is.path, line: same.line, text: `${nameOf(is)} ${SHIELDS[shield]}` });
  }
  const [first] = lost;
  if (!first) return alarms;
  const successor = left.rest().find((demand) => demand.kind === first.kind);
  const what = `the ${first.kind} ${quoted(first.written)}`;
  const more = lost.length > 1 ? ` and ${lost.length - 1} more` : '';
  const text = `${nameOf(is)} ${successor ? 'changed' : 'lost'} ${what}${more}`;
  return [...alarms, { path: is.path, line: successor?.line ?? is.line, text }];
}

/** The variables that have another name, and the same value. */
function renamesIn(was: Unit, is: Unit): Map<string, string> {
  const fresh = new Tally(
    [...is.subjects].filter(([name]) => !was.words.has(name)),
    ([, subject]) => subject.key,
  );
  return new Map(
    [...was.subjects].map(([name, { key }]) => [name, is.words.has(name) ? name : (fresh.take(key)?.[0] ?? name)]),
  );
}

/** The assertions may stand as they were, and no longer be about the same thing. */
function changedSubjects(was: Unit, is: Unit): Alarm[] {
  if (was.kind !== 'test') return [];
  const { path } = is;
  if (was.steps.size > 0 && was.demands.length + is.demands.length + is.steps.size === 0)
    return [{ path, line: is.line, text: `${nameOf(is)} is now empty` }];
  return [...was.subjects].flatMap(([name, old]) => {
    const now = is.subjects.get(name);
    if (!now || !old.isComputed || now.key === old.key) return [];
    if (!now.isComputed) return { path, line: now.line, text: `${nameOf(is)} no longer computes ${quoted(name)}` };
    return now.shape === old.shape
      ? { path, line: now.line, text: `${nameOf(is)} changed the input of ${quoted(name)}` }
      : [];
  });
}

/** What reaches other tests, and so counts in a new test too. */
function newHarms(is: Unit, was: Unit | undefined): Alarm[] {
  const only = is.marks.has(ONLY) && !was?.marks.has(ONLY) ? [{ line: is.line, text: ONLY }] : [];
  // A program that tests start, as opposed to one that the runner loads, may end as it likes.
  const isLoaded = was !== undefined || foundBy(is.path) !== undefined || is.path.endsWith('conftest.py');
  const harms = isLoaded ? without(is.harms, was?.harms ?? [], (harm) => harm.text) : [];
  return [...only, ...harms].map(({ line, text }) => ({ path: is.path, line, text: `${nameOf(is)} ${text}` }));
}

/** In Python a second function of the same name replaces the first. */
function shadowed(old: Unit[], now: Unit[]): Alarm[] {
  const place = (unit: Unit): string => `${unit.path}\n${fullName(unit)}`;
  const tests = (units: Unit[]): Unit[] => units.filter((unit) => unit.kind === 'test' && unit.path.endsWith('.py'));
  const known = new Set(tests(old).map(place));
  return without(tests(now), tests(old), place)
    .filter((unit) => known.has(place(unit)))
    .map((unit) => ({
      path: unit.path,
      line: unit.line,
      text: `${nameOf(unit)} is defined again, which replaces the first`,
    }));
}
