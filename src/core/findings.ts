import type { Failure, Finding, RaisedFinding } from './evidence';
import type { Mission } from './mission';

/** Returns the findings that are not closed, including the backlog. */
export function openFindings({ review: { findings } }: Mission): RaisedFinding[] {
  return findings.filter(({ state }) => state !== 'closed');
}

export function openDoubts(mission: Mission): RaisedFinding[] {
  return openFindings(mission).filter(({ weight }) => weight === 'doubt');
}

export function placeOf({ path, line }: Finding): string {
  return [path, path && line].filter(Boolean).join(':');
}

/** Returns the findings of slice reviews that Development answered by changing their files. */
export function fixedSliceFindings({ review: { findings } }: Mission): RaisedFinding[] {
  return findings.filter(({ by, state, answer }) => by === 'inspection' && state === 'closed' && answer !== undefined);
}

export function describeFinding(finding: RaisedFinding): string {
  return `${finding.id}, ${finding.kind}${finding.path ? ` at ${placeOf(finding)}` : ''}: ${finding.text}`;
}

export function findingFailure({ id, kind, path, line, text, evidence, weight }: RaisedFinding): Failure {
  const failure = { subject: path ?? kind, line: path === undefined ? undefined : line, text, evidence, finding: id };
  return { kind: weight === 'blocks' ? 'finding' : 'doubt', ...failure };
}
