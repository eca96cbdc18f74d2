import { execFileSync, spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';

const TOOLS = join(__dirname, '../../node_modules/.cache/package-managers');

/** Puts pnpm and uv on the PATH. If the machine lacks them, they are installed once from npm and PyPI. */
export function providePackageManagers() {
  const folders = [join(TOOLS, 'pnpm/node_modules/.bin'), join(TOOLS, 'uv/bin')];
  process.env.PATH = [process.env.PATH, ...folders].join(delimiter);
  const lacks = (program: string) => spawnSync(program, ['--version']).status !== 0;
  if (lacks('pnpm')) execFileSync('npm', ['install', '--no-save', '--prefix', join(TOOLS, 'pnpm'), 'pnpm@10']);
  if (lacks('uv')) execFileSync('python3', ['-m', 'pip', 'install', '--quiet', '--target', join(TOOLS, 'uv'), 'uv']);
}
