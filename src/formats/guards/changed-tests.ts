import { ONLY } from './declarations';
import { outlineOf, type Demand, type Shield, type Unit } from './outline';
import { languageOf, waysToFind } from './paths';
import { Tally, without } from './tally';
import { quoted, type Alarm, type TextChange } from './text-change';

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
  const files = new Set(now.map((unit) => unit.path));
  const gained = now.flatMap((unit) =>
    without(unit.demands, forebears.get(unit)?.demands ?? [], keyOf).map((demand) => ({ unit, demand })),
  );
  const used = new Set(
    now.flatMap((unit) => [...unit.words].filter((word) => unit.kind !== 'helper' || word !== unit.title)),
  );
  const isLive = (unit: Unit): boolean =>
    lineage(unit).every((one) => one.marks.size === 0) && (unit.kind !== 'helper' || used.has(unit.title));
  const moved = new Set(
    gained
      .filter(({ unit, demand }) => isLive(unit) && demand.shields.every((shield) => shield === 'condition'))
      .map(({ demand }) => demand.key),
  );
  const holdsTests = new Set(old.filter((unit) => unit.kind === 'test').flatMap(lineage));

  const losses = old.flatMap((was): Alarm[] => {
    const is = heirs.get(was);
    if (is) return [...newMarks(was, is, holdsTests), ...lostDemands(was, is, moved)];
    const isSplit = was.demands.length > 0 && was.demands.every((demand) => moved.has(demand.key));
    // A helper that is gone fails its callers, or they changed too.
    if (was.kind !== 'test' || isSplit || (was.parent?.kind === 'test' && !heirs.has(was.parent))) return [];
    return [
      { path: was.path, text: `${nameOf(was)} ${files.has(was.path) ? 'is gone' : 'was deleted with its file'}` },
    ];
  });
  return [...losses, ...now.flatMap((unit) => silencers(unit, forebears.get(unit))), ...shadowed(old, now)];
}

const keyOf = (demand: Demand): string => demand.key;
const lineage = (unit: Unit): Unit[] => [...(unit.parent ? lineage(unit.parent) : []), unit];
const fullName = (unit: Unit): string =>
  lineage(unit)
    .slice(1)
    .map((one) => one.title.slice(0, 200))
    .join('\n');

function nameOf(unit: Unit): string {
  return unit.kind === 'file' ? 'this file' : `the ${unit.kind} ${quoted(unit.title)}`;
}

/** Of a Rust source file, only its tests and the modules that hold them. */
function unitsOf(path: string, source: string | undefined): Unit[] {
  const language = languageOf(path);
  if (source === undefined || !language) return [];
  const units = outlineOf(path, source, language);
  if (language !== 'rust' || /(^|\/)tests?(\/|\.rs$)/.test(path)) return units;
  const modules = new Set(
    units.flatMap((unit) => (unit.kind === 'test' && unit.parent?.kind === 'suite' ? unit.parent : [])),
  );
  const inTests = (unit: Unit): boolean =>
    lineage(unit).some(
      (one) => one.kind === 'test' || modules.has(one) || (one.kind === 'suite' && one.title === 'tests'),
    );
  return units.flatMap((unit) =>
    unit.kind === 'file' ? { ...unit, demands: [], exits: [] } : inTests(unit) ? unit : [],
  );
}

/** What each old unit has become, by the surest likeness first. */
function heirsOf(old: Unit[], now: Unit[]): Map<Unit, Unit> {
  const heirs = new Map<Unit, Unit>();
  const content = (unit: Unit): string => unit.demands.map(keyOf).sort().join('\n');
  const likenesses: ((unit: Unit) => string)[] = [
    (unit) => `${unit.path}\n${fullName(unit)}\n${content(unit)}`,
    (unit) => `${unit.path}\n${fullName(unit)}`,
    (unit) => `${unit.title}\n${content(unit)}`,
    (unit) => `${unit.path}\n${unit.title}`,
    (unit) => fullName(unit),
    (unit) => content(unit),
    (unit) => (unit.kind === 'test' ? [...unit.words].filter((word) => word !== unit.title).join() : ''),
  ];
  for (const likeness of likenesses) {
    const taken = new Set(heirs.values());
    const free = new Tally(
      now.filter((unit) => !taken.has(unit)),
      (unit) => `${unit.kind} ${likeness(unit)}`,
    );
    for (const was of old) {
      const like = heirs.has(was) ? '' : likeness(was);
      const is = like ? free.take(`${was.kind} ${like}`) : undefined;
      if (is) heirs.set(was, is);
    }
  }
  return heirs;
}

function newMarks(was: Unit, is: Unit, holdsTests: Set<Unit>): Alarm[] {
  if (
    was.kind === 'helper' &&
    was.marks.size === 0 &&
    /^(setUp|setup|before|init)/.test(was.title) &&
    is.marks.size > 0
  )
    return [{ path: is.path, line: is.line, text: `${nameOf(is)} now skips the tests that it prepares` }];
  if (was.kind !== 'test' || !holdsTests.has(was)) return [];
  const ways = waysToFind(was.path);
  if (ways.length > 0 && waysToFind(is.path).length === 0)
    return [{ path: was.path, text: `its tests moved to ${is.path}, where the runner does not find them` }];
  const had = new Set(lineage(was).flatMap((unit) => [...unit.marks]));
  return lineage(is).flatMap((unit) =>
    [...unit.marks]
      .filter((mark) => mark !== ONLY && !had.has(mark))
      .map((mark) => ({ path: is.path, line: unit.line, text: `${nameOf(unit)} ${mark}` })),
  );
}

function lostDemands(was: Unit, is: Unit, moved: Set<string>): Alarm[] {
  const left = new Tally(is.demands, keyOf);
  const lost: Demand[] = [];
  const alarms: Alarm[] = [];
  const kept = new Set(is.demands.map(keyOf));
  for (const demand of was.demands) {
    const same = left.take(demand.key);
    if (!same && !moved.has(demand.key) && !(demand.kind === 'value' && kept.has(demand.key))) lost.push(demand);
    const shield = same && without(same.shields, demand.shields)[0];
    if (shield) alarms.push({ path: is.path, line: same.line, text: `${nameOf(is)} ${SHIELDS[shield]}` });
  }
  const [first] = lost;
  if (!first) return alarms;
  const successor = left.rest().find((demand) => demand.kind === first.kind);
  const what = `the ${first.kind === 'value' ? 'expected value' : first.kind} ${quoted(first.written)}`;
  const more = lost.length > 1 ? ` and ${lost.length - 1} more` : '';
  const text = `${nameOf(is)} ${successor ? 'changed' : 'lost'} ${what}${more}`;
  return [...alarms, { path: is.path, line: successor?.line ?? is.line, text }];
}

/** What harms other tests, and so counts in a new test too. */
function silencers(is: Unit, was: Unit | undefined): Alarm[] {
  const { path, line } = is;
  const only = is.marks.has(ONLY) && !was?.marks.has(ONLY) ? [{ path, line, text: `${nameOf(is)} ${ONLY}` }] : [];
  const exit = is.exits.length > (was?.exits.length ?? 0) ? is.exits[0] : undefined;
  // A program that tests start, as opposed to one that the runner loads, may end as it likes.
  const isLoaded = was !== undefined || waysToFind(path).length > 0 || path.endsWith('conftest.py');
  if (exit === undefined || !isLoaded) return only;
  return [...only, { path, line: exit, text: `${nameOf(is)} now ends the process, which can hide failures` }];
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
