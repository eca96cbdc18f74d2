import { resultLimit } from './agent/window';
import type { Role } from '../core/conversation';
import { windowOf } from '../core/mission';
import { outputOf } from '../platform/store/evidence-files';
import type { Desk } from './tools/tool-context';
import { archiveOf } from './archive';
import type { Run } from './step-context';
import { withSkills } from '../addons/mcp/run/skills/skills';

export function deskFor(run: Run, role: Role): Desk {
  const { session } = run;
  const { workspace, home } = session;
  // A worktree has no `.agent/` of its own.
  const read: Desk['workspace']['read'] = (path, range) =>
    (/^\.agent(\/|$)/.test(path) ? home : workspace).read(path, range);
  return {
    role,
    mission: session.mission,
    workspace: { ...workspace, ...withSkills(session, { ...workspace, read }) },
    resultLimit: resultLimit(windowOf(session.mission)),
    record: (event) => session.record(event),
    outputOf: (id) => outputOf(session.store, id),
    archive: archiveOf(run),
  };
}
