import type { Actor, Evidence } from '../domain/evidence';
import { isTainted, rulingOn } from '../domain/fence';
import { fenceOf } from '../domain/scope';
import type { FileChange, Snapshot } from '../domain/snapshot';
import { someOf } from '../domain/text';
import { faultsIn } from '../formats/test-output';
import { saveEvidence } from '../store/evidence-files';
import type { Run } from './run';
import type { Session } from './session';

const MAX_PATCH_BYTES = 50 << 20;
/** The editor reports a save just before it happens. */
const SAVE_MARGIN_MS = 2000;

export interface FencedCommand {
  by: Actor;
  command: string;
  timeoutSeconds: number;
}

/** Runs a command, holds what it changed against the scope, and records the result as evidence. */
export async function runFenced(
  { session, sandbox }: Run,
  { by, command, timeoutSeconds }: FencedCommand,
  signal: AbortSignal,
): Promise<{ evidence: Evidence; notices: string[] }> {
  const { mission, workspace, store } = session;
  const snapshot = await workspace.snapshot();
  const startedAt = session.host.now();
  const id = `E${mission.commandsStarted + 1}`;
  session.record({ type: 'command_started', id, by, command, snapshot });
  const scope = mission.options.fence === 'enforce' ? mission.plan.goal.scope : { allow: [], forbid: [] };
  const watched = { id, by, snapshot, startedAt };
  const result = await workspace
    .run({ command, timeoutSeconds, confine: sandbox ? scope : undefined }, signal)
    .catch(async (error: unknown) => {
      await holdToScope(session, watched);
      session.record({ type: 'command_interrupted', command });
      throw error;
    });
  const { undone, notices } = await holdToScope(session, watched);
  const { output, ...ending } = result;
  const faults = by === 'runner' && ending.exitCode !== 0 ? faultsIn(output) : undefined;
  const evidence = { id, by, command, ...ending, snapshot, tainted: isTainted(undone), faults };
  saveEvidence(store, id, 'txt', output);
  session.record({ type: 'evidence_recorded', evidence });
  return { evidence, notices };
}

interface Watched {
  id: string;
  by: Actor;
  snapshot: Snapshot;
  startedAt: number;
}

async function holdToScope(session: Session, watched: Watched): Promise<{ undone: FileChange[]; notices: string[] }> {
  const { mission, workspace } = session;
  const { id, by, snapshot, startedAt } = watched;
  const after = await workspace.snapshot();
  if (after === snapshot) return { undone: [], notices: [] };
  const standingOf = fenceOf(mission.plan.goal.scope);
  const changes = (await workspace.changes(snapshot, after))
    .filter(({ path }) => (session.saves.get(path) ?? 0) < startedAt - SAVE_MARGIN_MS)
    .map((change) => ({ ...change, standing: standingOf(change.path) }))
    .map((change) => ({ ...change, ruling: rulingOn(mission, by, change.standing) }));
  const pathsRuled = (...rulings: string[]): string[] =>
    changes.filter(({ ruling }) => rulings.includes(ruling)).map(({ path }) => path);

  const undone = pathsRuled('undo');
  if (undone.length > 0) await setAside(session, watched, after, undone);
  const kept = pathsRuled('keep', 'flag');
  if (by === 'development' && kept.length > 0) session.record({ type: 'files_changed', paths: kept });

  const reverted = await revertedStrays(session, pathsRuled('flag'), after);
  for (const { path, standing, ruling } of changes) {
    if (standing === 'allowed' || ruling === 'keep' || (by === 'acceptance' && standing === 'outside')) continue;
    const outcome = ruling === 'undo' ? 'undone' : reverted.has(path) ? 'reverted' : 'kept';
    session.record({
      type: 'violation_recorded',
      violation: { path, standing, by, outcome, before: snapshot, evidence: id },
    });
  }
  const flagged = pathsRuled('flag').filter((path) => !reverted.has(path));
  return { undone: changes.filter(({ ruling }) => ruling === 'undo'), notices: noticesOf(by, undone, flagged) };
}

/** Whatever is undone is kept first, as a patch. */
async function setAside(
  session: Session,
  { id, by, snapshot }: Watched,
  after: Snapshot,
  paths: string[],
): Promise<void> {
  const patch = await session.workspace.diff(snapshot, after, { paths, maxBytes: MAX_PATCH_BYTES, binary: true });
  saveEvidence(session.store, id, 'patch', patch);
  session.record({ type: 'changes_set_aside', by, paths, evidence: id });
  await session.workspace.restore(snapshot, paths);
}

/** Of these paths, the strays that are once more as they were before any agent touched them. */
export async function revertedStrays(
  { mission, workspace }: Session,
  paths: string[],
  now: Snapshot,
): Promise<Set<string>> {
  const strays = paths.filter((path) => mission.strays.has(path));
  const reverted = new Set(strays);
  for (const before of new Set(strays.flatMap((path) => mission.strays.get(path) ?? []))) {
    for (const { path } of await workspace.changes(before, now)) {
      if (mission.strays.get(path) === before) reverted.delete(path);
    }
  }
  return reverted;
}

function noticesOf(by: Actor, undone: string[], flagged: string[]): string[] {
  const why = by === 'acceptance' ? 'a review must leave the repository as it is' : "the mission's scope forbids them";
  return [
    ...(undone.length > 0 ? [`Its changes to these files were undone, since ${why}: ${someOf(undone, 20)}`] : []),
    ...(flagged.length > 0
      ? [
          `These files outside the mission's scope changed while it ran: ${someOf(flagged, 20)}. If your command ` +
            "did that, revert them with shell, or the mission cannot finish. If not, they are the owner's: leave them.",
        ]
      : []),
  ];
}
