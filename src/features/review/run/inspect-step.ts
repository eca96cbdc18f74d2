import * as z from 'zod';
import { Finding, type Verdict } from '../../../core/evidence';
import { activeSlices, assertDefined } from '../../../core/mission';
import { moveOf } from '../../../core/slices';
import { specOf } from '../../../engine/agent/tool';
import { share } from '../../../engine/prompt-text';
import { type RoleSpec, takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { read } from '../../../engine/tools/read';
import { recall } from '../../../engine/tools/recall';
import { search } from '../../../engine/tools/search';
import { inspectionBrief } from '../../validation/run/review-brief';
import { REVIEWER, reviewerContext } from '../../validation/run/roles';
import { verdict, type VerdictContext } from '../../validation/run/tools/verdict';
import { diffForReview } from '../../validation/run/work';
import inspection from './inspection.md';

/** A slice's reviewer can run nothing, so its `verdict` lists no evidence, assertions or doubts to clear. */
const SLICE_VERDICT = z.object({
  findings: z
    .array(
      Finding.pick({ kind: true, text: true, path: true, line: true }).extend({
        backlog: z.boolean().optional().describe('It lies outside the contract'),
      }),
    )
    .optional(),
});

const INSPECTION: RoleSpec<VerdictContext> = {
  ...REVIEWER,
  prompt: inspection,
  maxSteps: 30,
  tools: [read, search, recall, { ...verdict, parameters: specOf({ ...verdict, input: SLICE_VERDICT }).parameters }],
};

/** Has Acceptance review a finished slice. It reads a snapshot and has no shell, so Development can go on meanwhile. */
export async function inspect(context: StepContext, id: string, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const slice = assertDefined(
    activeSlices(mission).find((each) => each.id === id),
    `slice ${id}`,
  );
  const { after: snapshot, changes } = slice.handoff;
  const giveVerdict = ({ findings }: Verdict): void =>
    session.record({
      type: 'slice_inspected',
      slice: id,
      findings: findings.map((finding) => ({ ...finding, evidence: [] })),
    });
  const text = async (): Promise<string> =>
    inspectionBrief(mission, slice, {
      changes,
      diff: await diffForReview(session, moveOf(slice), share(mission, 0.25)),
    });
  const toolContext = { ...reviewerContext(context, snapshot), giveVerdict };
  await takeTurn(
    context,
    { spec: INSPECTION, topic: id, context: toolContext, briefs: [{ key: 'review', text }] },
    signal,
  );
}
