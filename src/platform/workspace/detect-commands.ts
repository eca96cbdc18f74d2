import { UserError } from '../../lib/user-error';
import { detectGo, detectMaven, detectRust } from './detectors/compiled';
import { COMMAND_NAMES, type Commands, type Folder } from './detectors/folder';
import { detectMake } from './detectors/make';
import { detectNode } from './detectors/node';
import { detectPython } from './detectors/python';
import { decodeFile } from './files/encoding';
import type { Workspace } from './workspace';

const DETECTORS = [detectNode, detectPython, detectGo, detectRust, detectMaven];
const MAX_MANIFEST_BYTES = 2_000_000;
const NOT_A_PART =
  /^(\..*|docs?|examples?|samples?|tests?|fixtures|testdata|templates?|vendor|third[-_]party|node_modules)$/i;

type ProjectFiles = Pick<Workspace, 'files' | 'readBytes' | 'entries' | 'run'>;

/**
 * Detects the project's install, test, lint, typecheck and build commands. A Make target is preferred, since the
 * project's authors wrote it. Otherwise the commands of all languages are chained, each taken from the root or, if the
 * root has none for that language, from the top-level folders.
 */
export async function detectCommands(workspace: ProjectFiles): Promise<Record<string, string>> {
  const files = await workspace.files();
  const root = folderOf(workspace, '', files);
  const parts = [...new Set(files.flatMap((path) => /^[\w@][\w@.-]*(?=\/)/.exec(path) ?? []))]
    .filter((name) => !NOT_A_PART.test(name))
    .map((name) => folderOf(workspace, `${name}/`, files));

  const found: Commands[] = [];
  for (const detect of DETECTORS) {
    const atRoot = await detect(root);
    found.push(atRoot);
    if (atRoot.test ?? atRoot.build) continue;
    for (const part of parts) found.push(inside(part, await detect(part)));
  }

  const chain = (name: keyof Commands): string => found.flatMap((commands) => commands[name] ?? []).join(' && ');
  const make = await detectMake(root, Object.fromEntries(COMMAND_NAMES.map((name) => [name, chain(name)])));
  return Object.fromEntries(
    COMMAND_NAMES.map((name): [string, string] => [name, make[name] ?? chain(name)]).filter(([, command]) => command),
  );
}

function inside({ prefix }: Folder, commands: Commands): Commands {
  const folder = prefix.slice(0, -1);
  return Object.fromEntries(
    Object.entries(commands).map(([name, command]) => [name, command && `(cd ${folder} && ${command})`]),
  );
}

function folderOf(workspace: ProjectFiles, prefix: string, all: string[]): Folder {
  const files = all.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  return {
    prefix,
    files,
    has: (...names) => names.some((name) => files.includes(name)),
    async text(path) {
      const bytes = await workspace.readBytes(prefix + path, MAX_MANIFEST_BYTES).catch(refused);
      return (bytes && (await decodeFile(Buffer.from(bytes)))?.text.replaceAll('\r\n', '\n')) ?? '';
    },
    entries: async (path) => (await workspace.entries(prefix + path).catch(refused)) ?? [],
    async succeeds(command) {
      const result = await workspace.run({ command, timeoutSeconds: 20 }, new AbortController().signal);
      return result.exitCode === 0;
    },
  };
}

/** Treats a path that cannot be read as missing. */
function refused(error: unknown): undefined {
  if (error instanceof UserError) return undefined;
  throw error;
}
