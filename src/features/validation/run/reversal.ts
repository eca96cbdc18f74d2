import type { Failure } from '../../../core/evidence';
import { activeSlices, type Slice } from '../../../core/mission';
import type { Session } from '../../../engine/session';

/**
 * Detects two opposite findings: the open slice's fix for one exactly reverses an earlier slice's fix for the other.
 */
export async function findReversal(
  { mission, workspace }: Session,
  open: Slice,
): Promise<{ earlier: string; later: string } | undefined> {
  const demandsOf = ({ feature }: Slice): Failure[] =>
    (mission.fixes.get(feature) ?? []).filter(({ kind }) => kind === 'finding');
  const isRuled = (id: string | undefined): boolean =>
    mission.review.findings.some((each) => each.id === id && each.ruled);
  for (const later of demandsOf(open).filter(({ finding }) => !isRuled(finding))) {
    for (const slice of activeSlices(mission).toReversed()) {
      const earlier = demandsOf(slice).find(({ subject }) => subject === later.subject);
      const paths = slice.handoff.changes.map(({ path }) => path);
      if (!earlier?.finding || !later.finding || !paths.some((path) => open.touched.has(path))) continue;
      const left = await workspace.changes(slice.before, await workspace.snapshot());
      if (!left.some(({ path }) => paths.includes(path))) return { earlier: earlier.finding, later: later.finding };
    }
  }
  return undefined;
}
