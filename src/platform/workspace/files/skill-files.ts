import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, sep } from 'node:path';
import { decodeText } from '../../../lib/decode-text';
import { UserError } from '../../../lib/user-error';
import { attempt } from './attempt';
import { contains } from './paths';

const FOLDERS = ['.agents/skills', '.claude/skills'];
const MAX_SKILLS = 200;
const MAX_BYTES = 2 ** 20;

export interface Skill {
  name: string;
  /** The skill's folder, with symbolic links resolved. */
  folder: string;
  /** The path by which an agent reads its SKILL.md: relative if the work tree has the file, and otherwise absolute. */
  path: string;
}

/** `root` is the owner's folder, and `work` is the mission's work tree. */
interface Roots {
  root: string;
  work: string;
}

/** Lists the project's skills and then the owner's personal ones. If two have the same name, the first wins. */
export function skillsIn({ root, work }: Roots): Skill[] {
  const skills = new Map<string, Skill>();
  for (const top of [root, homedir()]) {
    const isProjects = top === root;
    for (const parent of FOLDERS) {
      for (const name of namesIn(join(top, parent))) {
        const relative = `${parent}/${name}/SKILL.md`;
        if (skills.has(name) || skills.size >= MAX_SKILLS || !existsSync(join(top, relative))) continue;
        const folder = realpathSync(join(top, parent, name));
        // A symbolic link in a repository must not expose the owner's other files to a model.
        if (isProjects && !isIn(realpathSync(top), realpathSync(join(top, relative)), folder)) continue;
        const path = isProjects && existsSync(join(work, relative)) ? relative : join(top, relative);
        skills.set(name, { name, folder, path });
      }
    }
  }
  return [...skills.values()];
}

export function skillFileText(path: string): string {
  const stats = statSync(path);
  if (stats.isDirectory()) return namesIn(path).join('\n');
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new UserError(`${path} is not a file of up to 1 MB.`);
  const text = decodeText(readFileSync(path));
  if (text.includes('\0')) throw new UserError(`${path} is not text.`);
  return text;
}

/** Returns the real path if `path` is inside a skill's folder outside the work tree, and otherwise undefined. */
export function inSkill(roots: Roots, path: string): string | undefined {
  const real = isAbsolute(path) && existsSync(path) ? realpathSync(path) : undefined;
  if (!real || isIn(realpathSync(roots.work), real)) return undefined;
  return skillsIn(roots).some(({ folder }) => isIn(folder, real)) ? real.replaceAll(sep, '/') : undefined;
}

function isIn(folder: string, ...paths: string[]): boolean {
  return paths.every((path) => contains(folder, path));
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? (attempt(() => readdirSync(folder).sort()) ?? []) : [];
}
