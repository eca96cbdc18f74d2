import type { Failure, Finding, RaisedFinding } from './evidence';
import type { Mission } from './mission';
import { currentFeature, isAdded } from './queue';

/** Returns the findings that are not closed, including the backlog. */
export function openFindings({ review: { findings } }: Mission): RaisedFinding[] {
  return findings.filter(({ state }) => state !== 'closed');
}

export function openDoubts(mission: Mission): RaisedFinding[] {
  return openFindings(mission).filter(({ weight }) => weight === 'doubt');
}

/**
 * Returns the new doubts that Development gets in the middle of a slice. A reviewer's doubt about another feature waits
 * for a fixup, since its fix would otherwise end up in this feature's commit.
 */
export function doubtsToSend(mission: Mission): RaisedFinding[] {
  const feature = currentFeature(mission)?.id;
  const isOwn = ({ source }: RaisedFinding): boolean =>
    feature !== undefined &&
    (isAdded(mission, feature) || mission.slices.some((slice) => slice.id === source && slice.feature === feature));
  return newDoubts(mission).filter((doubt) => doubt.by === 'editor' || doubt.by === 'patrol' || isOwn(doubt));
}

export function newDoubts(mission: Mission): RaisedFinding[] {
  return openDoubts(mission).filter(({ state }) => state === 'new');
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
