import type { Actor, Evidence } from '../../domain/evidence';
import { fenceIn, isTainted } from '../../domain/fence';
import { anywhere, type Fence } from '../../domain/scope';
import { faultsIn } from '../../formats/test-output';
import { saveEvidence } from '../../store/evidence-files';
import { startPulse } from '../../store/pulse';
import type { Command } from '../../workspace/workspace';
import type { Run } from '../run';
import type { Session } from '../session';
import { AGENT_MARK } from './agent-mark';
import { holdToScope } from './scope-check';

export interface FencedCommand {
  by: Actor;
  command: string;
  timeoutSeconds: number;
  /** The owner has allowed it to do what the sandbox would stop. */
  unconfined?: boolean;
}

/** Runs a command, holds what it changed against the scope, and records the result as evidence. */
export async function runFenced(
  run: Run,
  fenced: FencedCommand,
  signal: AbortSignal,
): Promise<{ evidence: Evidence; notices: string[] }> {
  const { session } = run;
  const { mission, workspace, store, authorship } = session;
  const { by, command } = fenced;
  const snapshot = await workspace.snapshot();
  await authorship.beforeCommand(workspace, snapshot);
  const startedAt = session.host.now();
  const id = `E${mission.commandsStarted + 1}`;
  const confined = run.sandbox !== null && !fenced.unconfined;
  // Where a command can reach `.agent/`, Longhaul's own writes there wait, so that any change is the command's.
  const release = confined ? undefined : await session.files.hold();
  const stopPulse = startPulse(store);
  try {
    const watch = { fence: fenceIn(mission), reserved: !confined };
    const watched = { id, by, startedAt, watch, before: await workspace.snapshot(watch), tree: snapshot };
    session.record({ type: 'command_started', id, by, command, snapshot: watched.before, confined });
    const result = await workspace.run(commandFor(session, fenced, confined), signal).catch(async (error: unknown) => {
      await holdToScope(session, watched);
      session.record({ type: 'command_interrupted', command });
      throw error;
    });
    const { undone, notices } = await holdToScope(session, watched);
    const { output, ...ending } = result;
    const faults = by === 'runner' && ending.exitCode !== 0 ? faultsIn(output) : undefined;
    const evidence = { id, by, command, ...ending, snapshot, tainted: isTainted(undone), faults };
    saveEvidence(store, id, 'txt', (await run.secretLines())(output));
    session.record({ type: 'evidence_recorded', evidence });
    return { evidence, notices: [...notices, ...(confined ? sandboxNotice(output) : [])] };
  } finally {
    stopPulse();
    release?.();
  }
}

function commandFor(session: Session, { by, command, timeoutSeconds }: FencedCommand, confined: boolean): Command {
  const plain = { command, timeoutSeconds, env: { [AGENT_MARK]: session.repository.commonDir } };
  if (!confined) return plain;
  // The project's own commands may need its secrets, as an agent's do not.
  const hidden = by === 'runner' ? [] : anywhere(session.mission.options.secrets);
  return { ...plain, hidden, confine: confinement(session, by) };
}

/** What is read-only: the forbidden paths, and for an agent the files in which the owner has unsaved typing. */
function confinement({ mission, authorship }: Session, by: Actor): Fence {
  const fence = fenceIn(mission);
  const unsaved = by === 'runner' ? [] : authorship.unsaved();
  return {
    ...fence,
    forbid: [...(mission.options.fence === 'enforce' ? fence.forbid : []), ...unsaved],
    grants: mission.grants.filter((path) => !unsaved.includes(path)),
  };
}

function sandboxNotice(output: string): string[] {
  if (!/read-only file system|EROFS/i.test(output)) return [];
  return [
    'Commands run in a sandbox, where these are read-only: forbidden paths, git data, files in which the owner is ' +
      'typing, and all outside the repository but temporary folders and package caches. Do not work around it.',
  ];
}
