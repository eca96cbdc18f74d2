import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// No test contacts another host, and reading these certificates would triple the start of every Node process.
delete process.env.NODE_EXTRA_CA_CERTS;

const base = realpathSync(mkdtempSync(join(tmpdir(), 'longhaul-test-')));
process.on('exit', () => {
  if (!process.env.KEEP_SCRATCH) rmSync(base, { recursive: true, force: true, maxRetries: 3 });
});

export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(base, 'f-'));
  writeFiles(folder, files);
  return folder;
}

/** A real repository with these files in its one commit. */
export function scratchRepository(files = {}) {
  const root = scratchFolder(files);
  git(root, 'init', '-q', '-b', 'main');
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', 'Start');
  return root;
}

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(root, path), isRaw ? content : JSON.stringify(content, null, 2));
  }
}

export function git(root, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' });
}

/** Waits for a condition and gives its value. The limit only keeps a broken test from hanging. */
export async function until(condition, what = String(condition), seconds = 80) {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(25);
  }
}
