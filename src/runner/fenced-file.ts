import { isRefused } from '../domain/fence';
import { Refusal } from '../domain/refusal';
import { fenceOf, type Standing } from '../domain/scope';
import type { FileDesk } from '../tools/desk';
import type { Run } from './run';

const EXCEPTION =
  'Only the owner can change the scope. Find a way without it or, if there is none, hand off as blocked and say why.';

/** Development's way to a file: the change is judged before it is made, and recorded as the slice's own. */
export function fencedFiles({ session }: Run): FileDesk['changeFile'] {
  const { mission, workspace } = session;
  return async (written, change) => {
    const path = await workspace.resolve(written);
    const standing = fenceOf(mission.plan.goal.scope)(path);
    if (standing !== 'allowed' && isRefused(mission, standing)) {
      session.record({
        type: 'violation_recorded',
        violation: { path, standing, by: 'development', outcome: 'refused' },
      });
      throw new Refusal(`${path} was not changed: ${whyNot(standing)}. ${EXCEPTION}`);
    }
    const before = standing === 'allowed' ? undefined : await workspace.snapshot();
    // Recorded first, so that a crash cannot leave a change that looks like the owner's.
    session.record({ type: 'files_changed', paths: [path] });
    const result = await change(workspace, path);
    if (standing === 'allowed') return result;
    session.record({
      type: 'violation_recorded',
      violation: { path, standing, by: 'development', outcome: 'kept', before },
    });
    return `${result}\nBut ${whyNot(standing)}. The mission cannot finish until it is reverted or the owner allows it.`;
  };
}

function whyNot(standing: Exclude<Standing, 'allowed'>): string {
  return {
    reserved: 'it belongs to git or to Longhaul, and no agent may change it',
    forbidden: "the mission's scope forbids it",
    outside: "it is outside the paths that the mission's scope allows",
  }[standing];
}
