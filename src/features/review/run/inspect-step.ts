import type { Verdict } from '../../../core/evidence';
import { standingSlices, sure } from '../../../core/mission';
import { inspectionBrief } from '../../validation/run/review-brief';
import { INSPECTION } from '../../development/run/roles';
import type { Desk } from '../../../engine/tools/tool-context';
import { deskFor } from '../../../engine/open-tool-context';
import { workOf } from '../../validation/run/work';
import { takeTurn } from '../../../engine/role-turn';
import type { Run } from '../../../engine/step-context';

/** Acceptance reads a finished slice from its snapshot, with no shell, so Development can go on meanwhile. */
export async function inspect(run: Run, id: string, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { mission, workspace } = session;
  const slice = sure(
    standingSlices(mission).find((each) => each.id === id),
    `slice ${id}`,
  );
  const { after: snapshot, changes } = slice.handoff;
  const base = deskFor(run, 'acceptance');
  const files: Desk['workspace'] = {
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
  const desk = { ...base, workspace: files, giveVerdict };
  await takeTurn(run, { spec: INSPECTION, topic: id, desk, briefs: [{ key: 'review', text }] }, signal);
}
