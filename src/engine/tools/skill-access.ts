import { win32 } from 'node:path';
import type { Workspace } from '../../platform/workspace/workspace';
import type { Session } from '../session';

/** Extends file access to skill folders outside the work tree, for reading only. Paths there stay absolute. */
export function withSkills(
  { provider, mission }: Session,
  files: Pick<Workspace, 'resolve' | 'read'>,
): Pick<Workspace, 'resolve' | 'read'> {
  // The Windows rule also accepts POSIX absolute paths, so it works whichever machine has the code.
  const inSkill = async (path: string): Promise<string | undefined> =>
    win32.isAbsolute(path) ? provider.inSkill(path, mission.place) : undefined;
  return {
    resolve: async (path) => (await inSkill(path)) ?? files.resolve(path),
    async read(path, range) {
      const real = await inSkill(path);
      if (!real) return files.read(path, range);
      const lines = (await provider.skillText(real)).trimEnd().split('\n');
      return { lines: lines.slice(range.offset - 1, range.offset - 1 + range.limit), totalLines: lines.length };
    },
  };
}
