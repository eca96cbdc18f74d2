import { isAbsolute } from 'node:path';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import { readablePath } from '../../../engine/tools/read';
import { admitChange, untilSaved } from '../../../features/scope/run/edits/fenced-files';
import { admitCommand } from '../../../features/scope/run/shell/agent-command';
import type { Permit } from '../../../features/scope/schema/fence/state';
import { UserError } from '../../../lib/user-error';
import { SERVER_NAME } from './tool-server';
import type { Call } from './updates';

/** Throws if Longhaul's own tools would refuse the call. A kind of call that they do not have is allowed. */
export async function admitCall(
  context: StepContext,
  call: Call,
  permit: Permit | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { session } = context;
  if (call.command !== undefined) return admitCommand(context, 'development', call.command, permit);
  for (const written of call.paths) {
    if (call.tool === 'edit') {
      const path = await session.workspace.resolve(written);
      admitChange(session, path, call.attempt);
      await untilSaved(session, path, signal);
    }
    // Reads outside the repository are not checked, because an agent keeps its own files there, such as its skills.
    if (call.tool === 'read' && (await pathInside(context, written)))
      await readablePath(toolContextFor(context, 'development'), written);
  }
}

/**
 * Throws unless the call is harmless. A call of no known kind may be to one of Longhaul's tools under a title that is not
 * recognised, so it is allowed where the sandbox protects the files.
 */
export function admitWhileReadOnly({ sandbox }: StepContext, { tool }: Call): void {
  if (tool === 'think' || (tool === 'other' && sandbox !== null)) return;
  throw new UserError(`Use only the tools of the MCP server "${SERVER_NAME}".`);
}

/** Whether a call that a read-only agent made without asking may have changed the work tree. */
export async function mayHaveWritten(context: StepContext, call: Call, isCompleted: boolean): Promise<boolean> {
  if (call.tool === 'shell') return context.sandbox === null;
  if (call.tool !== 'edit' || !isCompleted) return false;
  // A relative path lies in the agent's own folder.
  const inside = await Promise.all(call.paths.filter(isAbsolute).map((path) => pathInside(context, path)));
  return inside.some((path) => path !== undefined);
}

/** Records a failed edit if it was out of scope. The sandbox makes such an edit fail, so no diff would reveal it. */
export async function recordFailedEdit(context: StepContext, call: Call): Promise<void> {
  for (const written of call.paths) {
    const path = await pathInside(context, written);
    if (path) admitChange(context.session, path, call.attempt);
  }
}

export function pathInside({ session }: StepContext, written: string): Promise<string | undefined> {
  return session.workspace.resolve(written).catch(() => undefined);
}
