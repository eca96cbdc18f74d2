import { openSync } from 'node:fs';
import { devNull } from 'node:os';
import { folderEntries, textOrEmpty } from '../files/attempt';

const CLOSE_ON_EXEC = 0o2000000;

let inherited: number[] | undefined;
let nothing: number | undefined;

/**
 * Returns the `stdio` for a child with pipes at these descriptors. On Linux, Node passes on the high descriptors that it
 * was started with, and a command could write through one whatever the sandbox says. The child gets /dev/null there.
 */
export function stdioOf(piped: number[]): ('pipe' | 'ignore' | number)[] {
  const covered = (inherited ??= inheritedDescriptors());
  return Array.from({ length: Math.max(...piped, ...covered) + 1 }, (_, at) => {
    if (piped.includes(at)) return 'pipe';
    return covered.includes(at) ? (nothing ??= openSync(devNull, 'r')) : 'ignore';
  });
}

function inheritedDescriptors(): number[] {
  return folderEntries('/proc/self/fdinfo').flatMap(({ name }) => {
    const [, flags] = /^flags:\s*(\d+)/m.exec(textOrEmpty(`/proc/self/fdinfo/${name}`)) ?? [];
    return flags && !(parseInt(flags, 8) & CLOSE_ON_EXEC) ? Number(name) : [];
  });
}
