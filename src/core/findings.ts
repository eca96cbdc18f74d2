import type { Failure, Finding } from './evidence';
import type { Mission } from './mission';
import type { RaisedFinding } from './raised-finding';

/** What Acceptance holds against the work, the backlog included. */
export function openFindings({ review: { findings } }: Mission): RaisedFinding[] {
  return findings.filter(({ state }) => state !== 'closed');
}

export function openDoubts(mission: Mission): RaisedFinding[] {
  return openFindings(mission).filter(({ weight }) => weight === 'doubt');
}

/**
 * Reviewers invent defects too, so a finding blocks only when a command showed it in the mission's own diff, and
 * the owner has not already settled a quarrel over that file.
 */
export function weightOf(
  { development: { touched }, review: { findings } }: Mission,
  finding: Finding,
): RaisedFinding['weight'] {
  const { kind, path, evidence, backlog } = finding;
  const isOurs = path === undefined || touched.has(path);
  if (backlog || (kind === 'defect' && !isOurs)) return 'backlog';
  const isSettled = findings.some((earlier) => earlier.ruled && earlier.path === path);
  return evidence.length > 0 && isOurs && !isSettled ? 'blocks' : 'doubt';
}

export function findingFailure({ id, kind, path, line, text, evidence, weight }: RaisedFinding): Failure {
  const failure = { subject: path ?? kind, line: path === undefined ? undefined : line, text, evidence, finding: id };
  return { kind: weight === 'blocks' ? 'finding' : 'doubt', ...failure };
}

export function placeOf({ path, line }: Finding): string {
  return [path, path && line].filter(Boolean).join(':');
}

export function describeFinding(finding: RaisedFinding): string {
  return `${finding.id}, ${finding.kind}${finding.path ? ` at ${placeOf(finding)}` : ''}: ${finding.text}`;
}
