import type { Verdict } from '../../../core/evidence';
import { activeSlices, assertDefined } from '../../../core/mission';
import { type RoleSpec, takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { read } from '../../../engine/tools/read';
import { recall } from '../../../engine/tools/recall';
import { search } from '../../../engine/tools/search';
import { inspectionBrief } from '../../validation/run/review-brief';
import { REVIEWER, reviewerContext } from '../../validation/run/roles';
import { sliceVerdict, type VerdictContext } from '../../validation/run/tools/verdict';
import { workOfSlices } from '../../validation/run/work';
import inspection from './inspection.md';

const INSPECTION: RoleSpec<VerdictContext> = {
  ...REVIEWER,
  prompt: inspection,
  maxSteps: 30,
  tools: [read, search, recall, sliceVerdict],
};

/**
 * Has Acceptance review a finished slice, with those before it whose review was put off. It reads a snapshot and has no
 * shell, so Development can go on meanwhile.
 */
export async function inspect(context: StepContext, id: string, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const active = activeSlices(mission);
  const slice = assertDefined(
    active.find((each) => each.id === id),
    `slice ${id}`,
  );
  const earlier = active.filter((each) => slice.inspectedWith?.includes(each.id) && !each.isLost);
  const slices = [...earlier, slice];
  const snapshot = slice.handoff.after;
  const giveVerdict = ({ findings }: Verdict): void =>
    session.record({
      type: 'slice_inspected',
      slice: id,
      ...(earlier.length > 0 && { earlier: earlier.map((each) => each.id) }),
      findings: findings.map((finding) => ({ ...finding, evidence: [] })),
    });
  const text = async (): Promise<string> =>
    inspectionBrief(mission, slices, await workOfSlices(session, earlier, slice));
  const toolContext = { ...reviewerContext(context, snapshot), giveVerdict };
  await takeTurn(
    context,
    { spec: INSPECTION, topic: id, context: toolContext, briefs: [{ key: 'review', text }] },
    signal,
  );
}
