import type { Call } from './updates';
import type { Mission } from '../../../core/mission';
import { readablePath } from '../../../engine/tools/read';
import { deskFor } from '../../../engine/open-tool-context';
import { admitCommand } from '../../../features/scope/run/agent-command';
import { admitChange, fencedFiles, untilSaved } from '../../../features/scope/run/fenced-file';
import { noteRead } from '../../../features/scope/run/others-edits';
import type { Run } from '../../../engine/step-context';

/** Throws unless Longhaul's own tools would do the same. A call of a kind that they do not have is let through. */
export async function admitCall(run: Run, call: Call, permit: Mission['permit'], signal: AbortSignal): Promise<void> {
  const { session } = run;
  if (call.command !== undefined) return admitCommand(run, 'development', call.command, permit);
  for (const written of call.paths) {
    if (call.tool === 'edit') {
      const path = await session.workspace.resolve(written);
      admitChange(session, path, call.attempt);
      await untilSaved(session, path, signal);
    }
    // An agent has files of its own outside the repository, such as its skills.
    if (call.tool === 'read' && (await pathInside(run, written)))
      await readablePath(deskFor(run, 'development'), written);
  }
}

/** Records an edit out of scope that has failed, as it does in the sandbox, where no comparison would show it. */
export async function judgeFailedEdit(run: Run, call: Call): Promise<void> {
  for (const written of call.paths) {
    const path = await pathInside(run, written);
    if (path) admitChange(run.session, path, call.attempt);
  }
}

export function pathInside({ session }: Run, written: string): Promise<string | undefined> {
  return session.workspace.resolve(written).catch(() => undefined);
}

export async function readFor(run: Run, written: string, offset: number, limit: number): Promise<string | undefined> {
  const { workspace } = run.session;
  const path = await readablePath(deskFor(run, 'development'), written);
  const [changedAt] = await workspace.changedAt([path]);
  if (changedAt === undefined) return undefined;
  const { lines, totalLines, version } = await workspace.read(path, { offset, limit, withVersion: true });
  if (version) await noteRead(run.session, { path, version }, lines.length === totalLines);
  return lines.map((line) => `${line}\n`).join('');
}

/** Gives what the fence has to say of a write that it let through, if anything. */
export async function writeFor(
  { session }: Run,
  written: string,
  content: string,
  signal: AbortSignal,
): Promise<string> {
  const { path, remarks } = await fencedFiles(session, signal).changeFile(written, { new: content });
  return remarks && `You wrote ${path}.${remarks}`;
}
