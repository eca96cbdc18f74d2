import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import { readablePath } from '../../../engine/tools/read';
import { admitChange, fencedFiles, untilSaved } from '../../../features/scope/run/edits/fenced-files';
import { noteRead } from '../../../features/scope/run/edits/others-edits';
import { admitCommand } from '../../../features/scope/run/shell/agent-command';
import type { Permit } from '../../../features/scope/schema/fence/state';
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

export async function readFor(
  context: StepContext,
  written: string,
  offset: number,
  limit: number,
): Promise<string | undefined> {
  const { workspace } = context.session;
  const path = await readablePath(toolContextFor(context, 'development'), written);
  const [changedAt] = await workspace.changedAt([path]);
  if (changedAt === undefined) return undefined;
  const { lines, totalLines, version } = await workspace.read(path, { offset, limit, withVersion: true });
  if (version) await noteRead(context.session, { path, version }, lines.length === totalLines);
  return lines.map((line) => `${line}\n`).join('');
}

/** Writes a file through the fence, and returns the fence's remarks on the write, if any. */
export async function writeFor(
  { session }: StepContext,
  written: string,
  content: string,
  signal: AbortSignal,
): Promise<string> {
  const { path, remarks } = await fencedFiles(session, signal).changeFile(written, { new: content });
  return remarks && `You wrote ${path}.${remarks}`;
}
