import type { Verdict } from '../../../core/evidence';
import { activeSlices, assertDefined } from '../../../core/mission';
import { type RoleSpec, takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import { read } from '../../../engine/tools/read';
import { recall } from '../../../engine/tools/recall';
import { search } from '../../../engine/tools/search';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { inspectionBrief } from '../../validation/run/review-brief';
import { REVIEWER } from '../../validation/run/roles';
import { verdict, type VerdictContext } from '../../validation/run/tools/verdict';
import { workOf } from '../../validation/run/work';
import inspection from './inspection.md';

const INSPECTION: RoleSpec<VerdictContext> = {
  ...REVIEWER,
  prompt: inspection,
  maxSteps: 30,
  tools: [read, search, recall, verdict],
};

/** Has Acceptance review a finished slice. It reads a snapshot and has no shell, so Development can go on meanwhile. */
export async function inspect(context: StepContext, id: string, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission, workspace } = session;
  const slice = assertDefined(
    activeSlices(mission).find((each) => each.id === id),
    `slice ${id}`,
  );
  const { after: snapshot, changes } = slice.handoff;
  const base = toolContextFor(context, 'acceptance');
  const files: ToolContext['workspace'] = {
    resolve: (path) => workspace.resolve(path),
    read: (path, range) =>
      path.startsWith('.agent/') ? base.workspace.read(path, range) : workspace.read(path, { ...range, snapshot }),
    search: (query) => workspace.search({ ...query, snapshot }),
  };
  const giveVerdict = ({ findings }: Verdict): void =>
    session.record({
      type: 'slice_inspected',
      slice: id,
      findings: findings.map((finding) => ({ ...finding, evidence: [] })),
    });
  const text = async (): Promise<string> =>
    inspectionBrief(mission, slice, await workOf(session, slice.before, snapshot, changes));
  const toolContext = { ...base, workspace: files, giveVerdict };
  await takeTurn(
    context,
    { spec: INSPECTION, topic: id, context: toolContext, briefs: [{ key: 'review', text }] },
    signal,
  );
}
