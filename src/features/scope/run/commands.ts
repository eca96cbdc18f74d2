import { openValidation } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import type { Scope } from '../../../core/plan';
import { amendFence, exactGlob, normalGlob, refuseBadScope, unescapedGlob } from '../../../core/scope';
import type { CommandHandlers } from '../../../engine/command-handlers';
import type { Session } from '../../../engine/session';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { SCOPE_COMMANDS } from '../model/commands';
import { fenceIn, pathAccessIn } from '../model/fence/policy';
import { describeNearMiss, lookUpScope } from '../model/fence/scope-lookup';
import { recordUnsavedWaits } from './edits/unsaved-waits';
import { previewOf, refuseConflicts, rewrite } from './snapshots/rewrite';
import { fencedSnapshot, revertOutOfScope } from './tracking/out-of-scope-changes';
import { reportSave } from './tracking/owner-saves';

export const SCOPE_HANDLERS: CommandHandlers<typeof SCOPE_COMMANDS> = {
  change_scope: (session, { scope }) => changeScope(session, scope),
  allow: (session, { paths }) => allowWritten(session, paths),
  revert: (session, { paths }) => revert(session, paths),
  accept: (session, { evidence }) => accept(session, evidence),
  async report_save(session, { path }) {
    await reportSave(session, path);
    return { text: '' };
  },
  report_unsaved(session, { window, paths }) {
    session.authorship.reportUnsaved(window, paths);
    recordUnsavedWaits(session);
    return { text: '' };
  },
};

/**
 * Looks up entries that are about to join the scope. Records those that are literal paths despite their glob
 * characters, and returns a warning for each that seems mistyped. An entry is looked up only when it is given, so that
 * a file created later cannot narrow a forbidden glob.
 */
export async function lookUpEntries(session: Session, entries: Scope): Promise<string[]> {
  const { literal, nearMisses } = await lookUpScope(entries, session.workspace);
  const paths = literal.filter((path) => !session.mission.fence.literalPaths.includes(path));
  if (paths.length > 0) session.record({ type: 'literal_paths_found', paths });
  return nearMisses.map((each) => describeNearMiss(each));
}

export async function changeScope(session: Session, change: Scope): Promise<Outcome> {
  refuseReserved(session, refuseBadScope(change).allow);
  const warnings = await lookUpEntries(session, change);
  session.record({ type: 'scope_changed', change, ...amendFence(fenceIn(session.mission), change) });
  const said = (word: string, globs: string[]): string[] => (globs.length > 0 ? [`${word} ${someOf(globs, 10)}.`] : []);
  return { text: [...said('Allowed', change.allow), ...said('Forbade', change.forbid)].join(' '), warnings };
}

/**
 * Makes exceptions for paths that the owner typed. The path of an out-of-scope change is literal, and any other is a
 * glob.
 */
async function allowWritten(session: Session, written: string[]): Promise<Outcome> {
  const { outOfScope } = session.mission.fence;
  const globs = refuseBadScope({ allow: written.filter((path) => !outOfScope.has(path)), forbid: [] });
  const warnings = await lookUpEntries(session, globs);
  const paths = written.map((path) => (outOfScope.has(path) ? exactGlob(path) : path));
  return { ...allow(session, paths), warnings };
}

/**
 * Makes an exception for these globs. It changes neither the allowed nor the forbidden list, so it cannot narrow the
 * scope.
 */
export function allow(session: Session, paths: string[]): Outcome {
  const {
    plan,
    fence: { grants },
  } = session.mission;
  const change = { allow: refuseBadScope({ allow: paths, forbid: [] }).allow.map(unescapedGlob), forbid: [] };
  refuseReserved(session, paths);
  session.record({
    type: 'scope_changed',
    change,
    scope: plan.goal.scope,
    grants: [...new Set([...grants, ...paths])],
  });
  return { text: `Allowed ${someOf(change.allow, 10)}.` };
}

export async function revert(session: Session, paths: string[]): Promise<Outcome> {
  const action = async (): Promise<Outcome> => {
    // Report the revert as a save by the owner, so that no running command is blamed for it.
    for (const path of paths) session.authorship.reportSave(path);
    const { patch } = await revertOutOfScope(session, paths, 'owner');
    return {
      text: `Reverted ${someOf(paths, 10)}. What was there is kept as ${patch}, which "longhaul accept ${patch}" puts back.`,
    };
  };
  // Stop any validation first, or it would go on to prove a tree that no longer exists.
  return openValidation(session.mission) || session.mission.question ? session.exclusiveAccess.while(action) : action();
}

/** Reapplies a change that the fence reverted, given its patch id, and allows its paths. */
async function accept(session: Session, wanted: string): Promise<Outcome> {
  const { mission, workspace } = session;
  const evidence = wanted.toUpperCase().replace(/\.PATCH$/, '');
  const undone = mission.fence.reverted.get(evidence);
  if (!undone) {
    const known = someOf([...mission.fence.reverted.keys()].reverse(), 5) || 'none';
    throw new UserError(`No reverted change is kept as "${wanted}". The latest that are: ${known}.`);
  }
  const accessOf = pathAccessIn(mission);
  const paths = undone.paths.filter((path) => accessOf(path) !== 'reserved');
  if (paths.length === 0) refuseReserved(session, undone.paths);
  return session.exclusiveAccess.while(async () => {
    const preview = await previewOf(workspace, {
      subject: evidence,
      from: await fencedSnapshot(session),
      moves: [{ from: undone.before, to: undone.after, paths }],
    });
    refuseConflicts(preview, `The patch ${evidence} can still be applied by hand.`);
    await rewrite(session, preview, (intent) => {
      const barred = paths.filter((path) => accessOf(path) !== 'allowed');
      if (barred.length > 0) allow(session, barred.map(exactGlob));
      session.record({ type: 'change_accepted', evidence, ...intent });
    });
    session.authorship.restartFrom(undefined);
    return { text: `Put back and allowed ${someOf(paths, 10)}.`, preview };
  });
}

function refuseReserved({ mission }: Session, globs: string[]): void {
  const accessOf = pathAccessIn(mission);
  const reserved = globs.find((glob) => accessOf(normalGlob(glob)) === 'reserved');
  if (reserved !== undefined)
    throw new UserError(`${reserved} belongs to git or to Longhaul, and is never open to agents.`);
}
