import { statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import { attempt, folderEntries, readJsonFile, realOf, textOrEmpty } from '../files/attempt';
import { contains } from '../files/paths';
import type { Repository } from '../repository';
import { configuredPrograms, DEPENDENCY_FOLDERS, type GitAction, HOOKS, hooksFolderOf } from './committer';

const MAX_SCRIPT_BYTES = 200_000;
/** Test runners load files that no command names. */
const RUNS_TESTS =
  /\b((npm|pnpm|yarn|bun|deno|go|cargo|dotnet|mvnw?|gradlew?)( run)? test|node --test|jest|vitest|mocha|pytest|unittest|tox|rspec|phpunit)\b/;
const RUNS_PACKAGE = /\b(npm|npx|pnpm|yarn|bunx?|lint-staged)\b/;
const PACKAGE_SCRIPT = /\b(?:npm|pnpm|yarn|bun)(?: +(?:run|run-script|-\S+))* +([\w:.-]+)/g;
const SETTINGS_FILE = /(^|\/)\.[^/]+$|\.config\.\w+$|^[^/]+\.(ya?ml|toml|ini)$|^(make|just)file$/i;
/** A hook that names such a file only reads it. */
const PROSE = /(?<!requirements[^/]*)\.(md|rst|adoc|txt)$/i;
/** The tools whose settings list more commands. */
const COMMAND_RUNNERS = ['lefthook', 'lintstaged', 'make', 'just'];

const PackageFile = z.object({
  scripts: z.record(z.string(), z.string()).optional(),
  'lint-staged': z.unknown().optional(),
});

/**
 * Returns those of `paths` that git may run during an action, through a hook or a filter: the hooks themselves, the
 * scripts that they name at any depth, and the settings of the tools that they name. If they run tests, it is all of them.
 */
export async function runByHooks(home: Repository, action: GitAction, paths: string[]): Promise<string[]> {
  const { root } = home;
  const folder = await hooksFolderOf(home);
  const reach = new Reach(root, new Set(paths.filter((path) => !PROSE.test(path)).map((path) => join(root, path))));
  for (const name of HOOKS[action]) {
    reach.file(join(folder, name));
    if (!realOf(join(folder, name))) continue;
    // Husky, Lefthook and `run-parts` find their scripts by the hook's name.
    for (const each of [join(folder, '..', name), join(root, '.lefthook', name), join(folder, `${name}.d`)])
      reach.fileOrFolder(each);
  }
  if (action !== 'push') for (const command of await configuredPrograms(home)) reach.commands(command, root);
  return [...reach.found].map((file) => pathOf(root, file)).sort();
}

/** Follows commands through the files that they name. A suspect file is not followed, since finding it is enough. */
class Reach {
  readonly found = new Set<string>();
  private readonly seen = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly suspects: Set<string>,
  ) {}

  fileOrFolder(path: string): void {
    const inside = folderEntries(path).map(({ name }) => join(path, name));
    for (const file of [path, ...inside, ...[...this.suspects].filter((each) => dirname(each) === path)])
      this.file(file);
  }

  file(path: string): void {
    if (this.seen.has(path)) return;
    this.seen.add(path);
    if (this.suspects.has(path)) return void this.found.add(path);
    const real = realOf(path);
    if (real && real !== path) return this.file(real);
    const found = attempt(() => statSync(path));
    const names = pathOf(this.root, path).split('/');
    const isInstalled = names.some((name) => DEPENDENCY_FOLDERS.includes(name));
    if (found?.isFile() && found.size <= MAX_SCRIPT_BYTES && !isInstalled && basename(path) !== 'package.json')
      this.commands(textOrEmpty(path), dirname(path));
  }

  /** `folder` is that of the script, to which a path in it may be relative. */
  commands(script: string, folder: string): void {
    if (script.includes('\0')) return;
    const text = script.replace(/^\s*#.*/gm, '');
    if (RUNS_TESTS.test(text)) for (const file of this.suspects) this.found.add(file);
    if (RUNS_PACKAGE.test(text)) this.packageScripts(text);
    const words = new Set(text.match(/[\p{L}\p{N}_@./-]+/gu));
    for (const word of words) {
      // A word may be the end of a path that begins with a variable, as in `$ROOT/scripts/lint.sh`.
      const ending = word.replace(/^\w*\//, '');
      const files = [this.root, folder].flatMap((base) => [resolve(base, word), resolve(base, ending)]);
      for (const file of files) if (contains(this.root, file) || contains(folder, file)) this.file(file);
    }
    const tools = new Set([...words].map((word) => toolOf(basename(word))));
    const isNamed = (file: string): boolean =>
      tools.has(toolOf(basename(file))) && SETTINGS_FILE.test(pathOf(this.root, file));
    const runners = folderEntries(this.root).filter(({ name }) => COMMAND_RUNNERS.includes(toolOf(name)));
    for (const file of [...this.suspects, ...runners.map(({ name }) => join(this.root, name))].filter(isNamed))
      this.file(file);
  }

  private packageScripts(text: string): void {
    const file = join(this.root, 'package.json');
    this.file(file);
    const { scripts = {}, 'lint-staged': staged } = readJsonFile(PackageFile, file) ?? {};
    const names = [...text.matchAll(PACKAGE_SCRIPT)].flatMap(([, name]) => [`pre${name}`, `${name}`, `post${name}`]);
    for (const command of [
      ...names.map((name) => scripts[name]),
      text.includes('lint-staged') && JSON.stringify(staged),
    ]) {
      if (!command || this.seen.has(command)) continue;
      this.seen.add(command);
      this.commands(command, this.root);
    }
  }
}

function pathOf(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/');
}

/** Gives a tool and its settings one name: `lint-staged`, `.lintstagedrc.json` and `lint-staged.config.js` are all `lintstaged`. */
function toolOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/^\./, '')
    .replace(/(rc|file|-config|-local)?(\..*)?$/, '')
    .replaceAll('-', '');
}
