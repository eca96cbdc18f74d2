import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readlinkSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch';
import { linuxOnly, needs } from '../../support/skips';

const UNSHARE = ['--map-root-user', '--mount', '--propagation', 'private'];
const namespace = () => readlinkSync('/proc/self/ns/mnt');
const isInside = () => ![undefined, namespace()].includes(process.env.SOAK_OUTER_MOUNTS);

const mounted = [];
// Before the scratch folders are removed.
process.prependListener('exit', () => mounted.forEach(unmount));

/** An `it` whose case runs in a process with a mount namespace of its own, so that the machine's mounts never change. */
export function itWithMounts(title, body) {
  it(title, async function () {
    linuxOnly(this);
    needs(this, 'unshare and user namespaces', spawnSync('unshare', [...UNSHARE, 'true']).status === 0);
    if (isInside()) return body();
    const mocha = [process.execPath, require.resolve('mocha/bin/mocha.js'), this.test.file, '--exit', '--fgrep', title];
    const env = { ...process.env, SOAK_OUTER_MOUNTS: namespace() };
    const { status, stdout, stderr } = spawnSync('unshare', [...UNSHARE, ...mocha], { env, encoding: 'utf8' });
    assert.equal(status, 0, stdout + stderr);
  });
}

function mount(folder, ...args) {
  assert.ok(isInside(), 'Only a case of itWithMounts may mount.');
  execFileSync('mount', [...args, folder]);
  mounted.push(folder);
}

function unmount(folder) {
  spawnSync('umount', ['--lazy', folder]);
}

/** A disk of 64 MB in memory. */
export function smallDisk() {
  const folder = scratchFolder();
  mount(folder, '-t', 'tmpfs', '-o', 'size=64m', 'small');
  const filler = join(folder, 'filler');
  return {
    folder,
    fill(freeBytes = 0) {
      const { bavail, bsize } = statfsSync(folder);
      try {
        writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - freeBytes)), { flag: 'a' });
      } catch (error) {
        // The runner took some of the room meanwhile.
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(filler, { force: true }),
  };
}

/** Holds for root too, as a mode would not. Gives the function that ends it. */
export function makeReadOnly(folder) {
  mount(folder, '--bind', '-o', 'ro', folder);
  return () => unmount(folder);
}
