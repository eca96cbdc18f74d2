import type { Role } from '../../core/conversation';
import { windowOf } from '../../core/mission';
import { outputOf, screenshotOf } from '../../platform/store/evidence-files';
import { resultLimit } from '../agent/window';
import type { StepContext } from '../step-context';
import { withSkills } from './skill-access';
import type { ToolContext } from './tool-context';

/** Builds the part of a tool context that all roles share. A step adds what its own tools need. */
export function toolContextFor(context: StepContext, role: Role): ToolContext {
  const { session } = context;
  const { workspace, home } = session;
  // A worktree has no `.agent/` of its own.
  const read: ToolContext['workspace']['read'] = (path, range) =>
    (/^\.agent(\/|$)/.test(path) ? home : workspace).read(path, range);
  return {
    role,
    mission: session.mission,
    workspace: { ...workspace, ...withSkills(session, { ...workspace, read }) },
    resultLimit: resultLimit(windowOf(session.mission)),
    record: (event) => session.record(event),
    outputOf: (id) => outputOf(session.store, id),
    screenshotOf: (id) => screenshotOf(session.store, id),
    records: context.contributions.records(context),
  };
}
