import * as z from 'zod';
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

type Manager = 'npm' | 'pnpm' | 'yarn';

const PLACEHOLDER = /no test specified|^\s*(echo [^&|;]*|true|exit \d)?\s*$/;
const NEVER_ENDS =
  /--watch(All)?(?![\w=-]| false)|--watch(All)?=true|\b(tsc|mocha|rollup|webpack|ava)\b[^&|;]* -w\b|\bnodemon\b|\b(vitest (watch|dev)|cypress open)\b|--ui\b/;
const CHANGES_FILES = /--(fix|write)(?![\w-])/;
/** Test runners that start in watch mode unless CI is set, even without a terminal. */
const WATCHES_OUTSIDE_CI = /\b(react-scripts|craco|react-app-rewired) test\b/;

export async function detectNode(folder: Folder): Promise<Commands> {
  const manifest = folder.has('package.json') ? parse(await folder.text('package.json')) : undefined;
  if (!manifest) return {};
  const manager = managerOf(folder, manifest);
  const script = (...names: string[]): string | undefined =>
    names.map((name) => scriptCommand(manager, manifest, name)).find(Boolean);

  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  const needsInstall = Object.keys(packages).length > 0 || manifest.workspaces || folder.has('pnpm-workspace.yaml');
  const isLocked = folder.has('package-lock.json', 'npm-shrinkwrap.json');
  const canCheckTypes = 'typescript' in packages && folder.has('tsconfig.json');
  const tsc = `${{ npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn' }[manager]} tsc --noEmit`;
  return {
    install: needsInstall ? (manager === 'npm' && isLocked ? 'npm ci' : `${manager} install`) : undefined,
    test: script('test', 'test:ci', 'test:run', 'test:unit'),
    lint: script('lint', 'lint:check', 'lint:ci'),
    typecheck:
      script('typecheck', 'type-check', 'check-types', 'check:types', 'types', 'tsc') ??
      (canCheckTypes ? tsc : undefined),
    build: script('build', 'compile'),
  };
}

function parse(text: string): Manifest | undefined {
  try {
    return Manifest.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function managerOf(folder: Folder, { packageManager }: Manifest): Manager {
  const named = (['npm', 'pnpm', 'yarn'] as const).find((manager) => packageManager.startsWith(`${manager}@`));
  if (named) return named;
  if (folder.has('pnpm-lock.yaml', 'pnpm-workspace.yaml')) return 'pnpm';
  return folder.has('yarn.lock') ? 'yarn' : 'npm';
}

function scriptCommand(manager: Manager, manifest: Manifest, name: string): string | undefined {
  const body = expanded(manifest, name, new Set());
  if ([PLACEHOLDER, NEVER_ENDS, CHANGES_FILES].some((pattern) => pattern.test(body))) return undefined;
  const command = name === 'test' ? `${manager} test` : `${manager} run ${name}`;
  if (WATCHES_OUTSIDE_CI.test(body)) return `CI=true ${command}`;
  if (/\bng test\b(?!.*--(no-watch|watch))/.test(body))
    return `${command}${manager === 'npm' ? ' --' : ''} --watch=false`;
  return command;
}

/** Returns a script's text, with each call to another script replaced by that script's text. */
function expanded(manifest: Manifest, name: string, seen: Set<string>): string {
  const body = manifest.scripts[name];
  if (typeof body !== 'string' || seen.has(name)) return '';
  seen.add(name);
  return body.replace(
    /\b(?:npm|pnpm|yarn)(?: run)? ([\w:.-]+)/g,
    (call, called: string) => expanded(manifest, called, seen) || call,
  );
}
