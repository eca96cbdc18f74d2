import type { Declaration } from './declarations';
import type { Shield } from './shields';

/** A test, a suite, a helper or the file itself, with what it holds directly. */
export interface Unit {
  kind: Declaration['kind'] | 'file';
  path: string;
  title: string;
  line: number;
  parent?: Unit;
  marks: Set<string>;
  demands: Demand[];
  /** Its other statements. */
  steps: Set<string>;
  /** The variables that it sets and that an assertion reads. */
  subjects: Map<string, Subject>;
  /** Every name that it mentions. */
  words: Set<string>;
  /** What it does that reaches other tests, as the end of a sentence. */
  harms: { text: string; line: number }[];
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

export interface Subject {
  key: string;
  /** The key with its numbers and texts left out. */
  shape: string;
  isComputed: boolean;
  line: number;
}

export const lineage = (unit: Unit): Unit[] => [...(unit.parent ? lineage(unit.parent) : []), unit];

export function fullName(unit: Unit): string {
  const titles = lineage(unit).map((one) => one.title.slice(0, 200));
  return titles.slice(1).join('\n');
}
