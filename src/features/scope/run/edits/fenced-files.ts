import { setTimeout as sleep } from 'node:timers/promises';
import { type Mission, openSlice } from '../../../../core/mission';
import type { PathAccess } from '../../../../core/scope';
import type { Edit } from '../../../../core/snapshot';
import { WaitingForOwner } from '../../../../engine/agent/tool';
import type { Session } from '../../../../engine/session';
import { refuseSecret } from '../../../../engine/tools/read';
import { UserError } from '../../../../lib/user-error';
import { saveEvidence } from '../../../../platform/store/evidence-files';
import type { TextChange } from '../../../../platform/workspace/workspace';
import { isRefused, pathAccessIn } from '../../model/fence/policy';
import type { FileChanger } from '../tools/file-context';
import { changeTrackerOf } from '../tracking/change-tracker';
import { fencedSnapshot, nextPatchId, revertOutOfScope } from '../tracking/out-of-scope-changes';
import { noteRead, refuseBlindWrite, showChange, unseenChange } from './others-edits';
import { revertInScope } from './revert-in-scope';
import { recordUnsavedWaits } from './unsaved-waits';

const EXCEPTION =
  'Find a way without it. If there is none, ask the owner for an exception: call handoff with status "blocked", ' +
  'the reason, and the paths in "needs".';

/**
 * Added to the result of a slice's first change. Without it a small model keeps writing, and repeating it would hurry a
 * strong one.
 */
const CONTINUE_HINT = 'Go on, or call handoff if the assignment is finished.';

/** How long an edit waits for the owner to save the file. Waiting is cheaper than another call to the model. */
const TYPING_WAIT_MS = 10_000;

/**
 * Implements Development's file tools. Unlike a command's changes, which `ChangeTracker` finds afterwards, a tool's
 * change is checked against the scope before it is made, and is recorded as the slice's own.
 */
export function fencedFiles(session: Session, signal: AbortSignal): FileChanger {
  const { mission, workspace, authorship } = session;
  const tracker = changeTrackerOf(session);
  return {
    noteRead: (file, isWhole) => noteRead(session, file, isWhole),

    async changeFile(written, change) {
      const path = await workspace.resolve(written);
      const access = admitChange(session, path, change);
      // A failed edit shows the nearest lines, which would reveal a secret file's content.
      if (change.old !== undefined) refuseSecret(mission, path);
      await untilSaved(session, path, signal);
      return tracker.runToolEdit(path, async () => {
        const before = access === 'allowed' ? undefined : await fencedSnapshot(session);
        const isFirst = openSlice(mission)?.touched.size === 0;
        const { edit, line, others } = await prepare(session, path, change);
        // Recorded first, so that a crash cannot leave a change that looks like the owner's.
        session.record({ type: 'files_changed', paths: [path], edits: [edit] });
        authorship.toolChanged(path);
        await workspace.applyEdit(edit);
        if (access === 'allowed')
          return { path, line, remarks: others, hint: isFirst && !others ? CONTINUE_HINT : undefined };
        const violation = { path, standing: access, by: 'development', outcome: 'kept', before } as const;
        session.record({ type: 'violation_recorded', violation, edit });
        const held = `\nBut ${whyNot(access)}. The mission cannot finish until you revert it or the owner allows it.`;
        return { path, line, remarks: `${held}${others}` };
      });
    },

    async revertFile(written, all) {
      // The out-of-scope file may itself be a symbolic link, which `resolve` would follow.
      const path = mission.fence.outOfScope.has(written) ? written : await workspace.resolve(written);
      await untilSaved(session, path, signal);
      const isTest = isWeakened(mission, path);
      const isInScope = !mission.fence.outOfScope.has(path) && (isTest || pathAccessIn(mission)(path) === 'allowed');
      const { others, keepsEarlier } = await tracker.runToolEdit(path, async () =>
        isInScope
          ? revertInScope(session, path, { all, isOrdered: isTest })
          : { ...(await revertOutOfScope(session, [path], 'development')), keepsEarlier: false },
      );
      authorship.toolChanged(path);
      const [present] = await workspace.storeFiles([path]);
      session.record({ type: 'file_seen', path, version: present?.version });
      const earlier = keepsEarlier ? ' The changes of earlier assignments stay, unless you give "all".' : '';
      return others[0]
        ? `Your change to ${path} is taken back.${earlier} ${await showChange(session, others[0])}`
        : `${path} is as it was again.${earlier}`;
    },
  };
}

/**
 * Computes the edit without writing it. `others` tells Development of someone else's change to the file that it has not
 * seen. Replacing one piece keeps such a change, while replacing the whole file is refused.
 */
async function prepare(
  session: Session,
  path: string,
  change: TextChange,
): Promise<{ edit: Edit; line: number; others: string }> {
  const { edit, line } = await session.workspace.prepareEdit(path, change);
  if (change.old === undefined) await refuseBlindWrite(session, edit);
  const unseen = change.old !== undefined && (await unseenChange(session, { path, version: edit.before }));
  return { edit, line, others: unseen ? `\n${await showChange(session, unseen)}` : '' };
}

/** Returns the path's access, or records the attempt and throws if the scope does not permit the change. */
export function admitChange(session: Session, path: string, attempt: TextChange): PathAccess {
  const access = pathAccessIn(session.mission)(path);
  if (access !== 'allowed' && isRefused(session.mission, access)) throw refusal(session, path, access, attempt);
  return access;
}

/** Whether Development has changed this test file, and has been told that it weakened the tests. */
function isWeakened(mission: Mission, path: string): boolean {
  const open = openSlice(mission);
  const told = [
    ...(open?.refusals.flatMap(({ failures }) => failures) ?? []),
    ...(mission.fixes.get(open?.feature ?? '') ?? []),
  ];
  return (
    told.some(({ kind, subject }) => kind === 'weakened' && subject === path) && mission.development.touched.has(path)
  );
}

/** Records a refused change and returns the error for it. The patch shows the owner what an exception would let in. */
function refusal(
  session: Session,
  path: string,
  access: Exclude<PathAccess, 'allowed'>,
  attempt: TextChange,
): UserError {
  const marked = (mark: string, text: string): string[] =>
    text
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => mark + line);
  const lines = [...(attempt.old === undefined ? [] : marked('-', attempt.old)), ...marked('+', attempt.new)];
  const heading = attempt.old === undefined ? '@@ the whole file @@' : '@@ one piece of the file @@';
  const patch = nextPatchId(session);
  saveEvidence(session.store, patch, 'patch', `${[`--- a/${path}`, `+++ b/${path}`, heading, ...lines].join('\n')}\n`);
  session.record({
    type: 'violation_recorded',
    violation: { path, standing: access, by: 'development', outcome: 'refused', patch },
  });
  return new UserError(`${path} was not changed: ${whyNot(access)}. ${access === 'reserved' ? '' : EXCEPTION}`.trim());
}

/** Waits briefly for the owner to save their unsaved edits to a file. Throws `WaitingForOwner` if they do not. */
export async function untilSaved(session: Session, path: string, signal: AbortSignal): Promise<void> {
  recordUnsavedWaits(session, [path]);
  for (let waited = 0; session.authorship.unsaved().includes(path); waited += 100) {
    if (waited >= TYPING_WAIT_MS) {
      throw new WaitingForOwner(
        `${path} was not changed: the owner has unsaved edits in it. Do the rest of your work, then read it and try again.`,
      );
    }
    await sleep(100, undefined, { signal });
  }
}

function whyNot(access: Exclude<PathAccess, 'allowed'>): string {
  return {
    reserved: 'it belongs to git or to Longhaul, and no agent may change it',
    forbidden: "the mission's scope forbids it",
    outside: "it is outside the paths that the mission's scope allows",
  }[access];
}
