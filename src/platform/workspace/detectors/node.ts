import picomatch from 'picomatch';
import { parseDocument } from 'yaml';
import * as z from 'zod';
import { parseJsonAs } from '../../../lib/parse-json';
import { hasOnlyReferences, PLAIN_TSC } from '../../../lib/tsconfig';
import { attempt } from '../files/attempt';
import type { Commands, Folder } from './folder';

const Table = z.record(z.string(), z.unknown()).catch({});
const Manifest = z.object({
  scripts: Table,
  dependencies: Table,
  devDependencies: Table,
  packageManager: z.string().catch(''),
  workspaces: z.unknown().optional(),
});
type Manifest = z.infer<typeof Manifest>;

const Globs = z.array(z.string().min(1));
const Workspaces = z.union([Globs, z.object({ packages: Globs }).transform(({ packages }) => packages)]).catch([]);

/** A package of a monorepo. */
interface Member {
  path: string;
  manifest: Manifest;
}

type Manager = 'npm' | 'pnpm' | 'yarn';

const PLACEHOLDER = /no test specified|^\s*(echo [^&|;]*(&&|;)?\s*)?(true|exit \d)?\s*$/;
const NEVER_ENDS =
  /--watch(All)?(?![\w=-]| false)|--watch(All)?=true|\b(tsc|mocha|rollup|webpack|ava)\b[^&|;]* -w\b|\bnodemon\b|\b(vitest (watch|dev)|cypress open)\b|--ui\b/;
const FOUND_BY_NODE = /^(test\/.*|(tests\/|src\/|lib\/)?[^/]*[._-]test)\.[cm]?js$/;
const CHANGES_FILES = /--(fix|write)(?![\w-])/;

export async function detectNode(folder: Folder): Promise<Commands> {
  const manifest = folder.has('package.json') ? parseJsonAs(Manifest, await folder.text('package.json')) : undefined;
  if (!manifest) return { test: await builtInRunner(folder) };
  const manager = managerOf(folder, manifest);
  const script = (...names: string[]): string | undefined => {
    const name = names.find((each) => isUsable(manifest, each));
    return name && scriptCommand(manager, manifest, name);
  };
  const members = await membersOf(folder, manifest, manager);
  const inMembers = (name: string): string | undefined => workspaceCommand(folder, manager, members, name);

  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  const needsInstall = Object.keys(packages).length > 0 || manifest.workspaces || folder.has('pnpm-workspace.yaml');
  const isLocked = folder.has('package-lock.json', 'npm-shrinkwrap.json');
  const canCheckTypes = 'typescript' in packages && folder.has('tsconfig.json');
  const needsBuildMode = folder.has('tsconfig.json') && hasOnlyReferences(await folder.text('tsconfig.json'));
  const compiler = 'vue-tsc' in packages ? 'vue-tsc' : 'tsc';
  const tsc = `${{ npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn' }[manager]} ${compiler} ${needsBuildMode ? '-b' : '--noEmit'}`;
  const typeScripts = ['typecheck', 'type-check', 'check-types', 'check:types', 'types', 'tsc'].filter(
    (name) => !needsBuildMode || !PLAIN_TSC.test(expanded(manifest, name)),
  );
  return {
    install: needsInstall ? (manager === 'npm' && isLocked ? 'npm ci' : `${manager} install`) : undefined,
    test:
      script('test', 'test:ci', 'test:run', 'test:unit') ??
      // A script that watches is better than none, since a proof turns the watching off.
      (isReal(manifest, 'test') ? scriptCommand(manager, manifest, 'test') : inMembers('test')) ??
      (await builtInRunner(folder)),
    lint: script('lint', 'lint:check', 'lint:ci') ?? inMembers('lint'),
    typecheck: script(...typeScripts) ?? inMembers('typecheck') ?? (canCheckTypes ? tsc : undefined),
    build: script('build', 'compile') ?? inMembers('build'),
  };
}

/** Tests that are written for Node's own runner need no script, nor even a package.json. */
async function builtInRunner(folder: Folder): Promise<string | undefined> {
  const tests = folder.prefix === '' ? folder.files.filter((path) => FOUND_BY_NODE.test(path)) : [];
  const samples = await Promise.all(tests.slice(0, 5).map((path) => folder.text(path)));
  return samples.some((text) => /['"]node:test['"]/.test(text)) ? 'node --test' : undefined;
}

async function membersOf(folder: Folder, { workspaces }: Manifest, manager: Manager): Promise<Member[]> {
  const listed = manager === 'pnpm' ? parseYaml(await folder.text('pnpm-workspace.yaml')) : workspaces;
  const globs = Workspaces.parse(listed).map((glob) => `${glob.replace(/\/$/, '')}/package.json`);
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const isMember = picomatch(
    globs.filter((glob) => !glob.startsWith('!')),
    { ignore },
  );
  const members: Member[] = [];
  // A path goes into a command line, so it must need no quotes.
  for (const file of folder.files.filter((path) => /^[\w@][\w@./-]*\/package\.json$/.test(path) && isMember(path))) {
    const manifest = parseJsonAs(Manifest, await folder.text(file));
    if (manifest) members.push({ path: file.replace(/\/package\.json$/, ''), manifest });
  }
  return members;
}

/** Runs a script in the packages of a monorepo. They are named only if the script of another must not run. */
function workspaceCommand(folder: Folder, manager: Manager, members: Member[], name: string): string | undefined {
  const having = members.filter(({ manifest }) => name in manifest.scripts);
  const wanted = having.filter(({ manifest }) => (name === 'test' ? isReal : isUsable)(manifest, name));
  if (wanted.length === 0) return undefined;
  const each = (word: (path: string) => string, separator = ' '): string =>
    wanted.map(({ path }) => word(path)).join(separator);
  const isAll = wanted.length === having.length;
  if (manager === 'npm') return `npm run ${name} ${isAll ? '--workspaces --if-present' : each((path) => `-w ${path}`)}`;
  if (manager === 'pnpm') return `pnpm ${isAll ? '-r' : each((path) => `--filter ./${path}`)} run ${name}`;
  // Yarn 1 fails on a package that lacks the script, and later versions differ in how they run a script everywhere.
  if (wanted.length === members.length && !folder.has('.yarnrc.yml')) return `yarn workspaces run ${name}`;
  return each((path) => `(cd ${path} && yarn run ${name})`, ' && ');
}

function parseYaml(text: string): unknown {
  return attempt((): unknown => parseDocument(text).toJS());
}

function managerOf(folder: Folder, { packageManager }: Manifest): Manager {
  const named = (['npm', 'pnpm', 'yarn'] as const).find((manager) => packageManager.startsWith(`${manager}@`));
  if (named) return named;
  if (folder.has('pnpm-lock.yaml', 'pnpm-workspace.yaml')) return 'pnpm';
  return folder.has('yarn.lock') ? 'yarn' : 'npm';
}

function isReal(manifest: Manifest, name: string): boolean {
  return !PLACEHOLDER.test(expanded(manifest, name));
}

function isUsable(manifest: Manifest, name: string): boolean {
  return (
    isReal(manifest, name) && ![NEVER_ENDS, CHANGES_FILES].some((pattern) => pattern.test(expanded(manifest, name)))
  );
}

function scriptCommand(manager: Manager, manifest: Manifest, name: string): string {
  const body = expanded(manifest, name);
  const command = name === 'test' ? `${manager} test` : `${manager} run ${name}`;
  if (/\bng test\b(?!.*--(no-watch|watch))/.test(body))
    return `${command}${manager === 'npm' ? ' --' : ''} --watch=false`;
  return command;
}

/** Returns a script's text, with each call to another script replaced by that script's text. */
function expanded(manifest: Manifest, name: string, seen = new Set<string>()): string {
  const body = manifest.scripts[name];
  if (typeof body !== 'string' || seen.has(name)) return '';
  seen.add(name);
  return body.replace(
    /\b(?:npm|pnpm|yarn)(?: run)? ([\w:.-]+)/g,
    (call, called: string) => expanded(manifest, called, seen) || call,
  );
}
