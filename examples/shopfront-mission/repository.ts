import { execFileSync } from 'node:child_process';

const SETTINGS = ['user.name=Longhaul', 'user.email=longhaul@example.invalid', 'commit.gpgsign=false'];

/** Makes a folder a git repository with one commit, also where git has no identity set up. */
export function commitAll(root: string, message: string): void {
  const git = (...args: string[]): void => {
    execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], { cwd: root, stdio: 'pipe' });
  };
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-q', '--no-verify', '-m', message);
}
