import { Tally, without } from './tally';
import { type Demand, fullName, lineage, type Unit } from './unit';

/** How many units that share a demand are looked at, which keeps the work linear. */
const MAX_CANDIDATES = 20;

const keyOf = (demand: Demand): string => demand.key;

/** What each old unit has become, by the surest likeness first. */
export function heirsOf(old: Unit[], now: Unit[]): Map<Unit, Unit> {
  const heirs = new Map<Unit, Unit>();
  const content = (unit: Unit): string => unit.demands.map(keyOf).sort().join('\n');
  const steps = (unit: Unit): string => [...unit.steps].join('\n');
  const likenesses: ((unit: Unit) => string)[] = [
    (unit) => `${unit.path}\n${fullName(unit)}\n${content(unit)}`,
    (unit) => `${unit.path}\n${fullName(unit)}`,
    (unit) => `${unit.title}\n${content(unit)}`,
    (unit) => `${unit.path}\n${unit.title}`,
    (unit) => content(unit) + steps(unit),
    (unit) => fullName(unit),
    (unit) => content(unit),
    (unit) => (unit.kind === 'test' ? unit.title : ''),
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

/**
 * Tells whether a demand that left a unit lives on: in a helper that the unit calls, in a unit around or inside it, or
 * in a test that was split from it or merged with it. Any other test may say the same about something else.
 */
export function movesAmong(now: Unit[], heirs: Map<Unit, Unit>): (demand: Demand, was: Unit) => boolean {
  const forebears = new Map([...heirs].map(([was, is]) => [is, was]));
  const gainers = new Map<string, Unit[]>();
  for (const unit of now.filter((one) => lineage(one).every(({ marks }) => marks.size === 0))) {
    for (const { key, shields } of without(unit.demands, forebears.get(unit)?.demands ?? [], keyOf)) {
      const units = gainers.get(key) ?? [];
      if (shields.length === 0 && units.length < MAX_CANDIDATES && units.at(-1) !== unit)
        gainers.set(key, [...units, unit]);
    }
  }
  const within = (some: Set<string>, all: Set<string>): boolean => {
    if (some.size > all.size || some.size > 10 * MAX_CANDIDATES) return false;
    return [...some].every((step) => all.has(step));
  };
  return (demand, was) => {
    const is = heirs.get(was);
    return (gainers.get(demand.key) ?? []).some((unit) => {
      if (unit.kind === 'helper') return is?.words.has(unit.title) ?? false;
      if (is && (lineage(is).includes(unit) || (is.kind === 'test' && lineage(unit).includes(is)))) return true;
      if (demand.kind !== 'assertion' && unit.kind !== 'test') return true;
      return unit.kind === 'test' && (within(unit.steps, was.steps) || within(was.steps, unit.steps));
    });
  };
}
