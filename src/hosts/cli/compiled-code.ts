import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Script } from 'node:vm';

/** By then a runner has used most of the code that it ever will. */
const WARM_MS = 3000;
const WORTH_KEEPING = 1.1;
const UNUSED_MS = 24 * 3600_000;

/** What an earlier run left, unless another user could have written it. */
export function compiledCode(path: string): Buffer | undefined {
  try {
    const { uid, mode } = statSync(path);
    const isPrivate = uid === process.getuid?.() && (mode & 0o077) === 0;
    return isPrivate ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Leaves the code that this run compiles for the next, if that is clearly more than the `knownBytes` it began with. It
 * lies beside the program and in no cache folder, where a sandboxed command could replace it.
 */
export function keepCompiledCode(script: Script, path: string, knownBytes: number): void {
  // Without owners and modes, nothing tells who wrote the file.
  if (!process.getuid) return;
  const keep = (): void => {
    process.off('exit', keep);
    const draft = `${path}.${process.pid}.cache`;
    try {
      writeFileSync(draft, '', { mode: 0o600, flag: 'wx' });
      const code = script.createCachedData();
      if (code.length > knownBytes * WORTH_KEEPING) {
        writeFileSync(draft, code);
        renameSync(draft, path);
        removeOld(path);
      }
      rmSync(draft, { force: true });
    } catch {
      // The program runs as well from a folder that cannot be written.
    }
  };
  setTimeout(keep, WARM_MS).unref();
  if (knownBytes === 0) process.on('exit', keep);
}

/** Those of earlier builds and of other versions of Node. */
function removeOld(path: string): void {
  const [program = ''] = basename(path).split(/(?<=\.js\.)/);
  for (const name of readdirSync(dirname(path))) {
    const other = join(dirname(path), name);
    if (name.startsWith(program) && name.endsWith('.cache') && Date.now() - statSync(other).mtimeMs > UNUSED_MS)
      rmSync(other, { force: true });
  }
}
