import { contains } from '../files/paths';
import { pinnedFolders, type Rule } from './sandbox-rules';

/**
 * The capabilities that root needs to unpack archives and run servers. Without CAP_SYS_ADMIN it cannot undo a mount.
 */
const ROOT_CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'KILL', 'SETUID', 'SETGID', 'NET_BIND_SERVICE'];
const OWN_PROCESSES = '--unshare-pid';

/** Turns rules into `bwrap` arguments. A rule's path must exist. `emptyFile` is mounted over each secret file. */
export function bubblewrapArguments(rules: Rule[], emptyFile: string): string[] {
  const kept = process.getuid?.() === 0 ? ROOT_CAPABILITIES.flatMap((name) => ['--cap-add', `CAP_${name}`]) : [];
  return [
    // `--die-with-parent` is left out, since it would kill a server when its shell exits. The supervisor cleans up.
    ...[OWN_PROCESSES, '--cap-drop', 'ALL', ...kept],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    // Mounting a folder stops it from being renamed. A later writable mount covers it, so files in it still move
    // freely.
    ...movableFolders(rules).flatMap((path) => ['--ro-bind-try', path, path]),
    ...rules.flatMap((rule) => mountOf(rule, emptyFile)),
    ...rules.flatMap(({ path, access }) => (access === 'hidden' ? ['--remount-ro', path] : [])),
  ];
}

/** Returns the prefix with bubblewrap made to wait, after its mounts, until it can read a byte from `descriptor`. */
export function blockedOn(descriptor: number, prefix: string[]): string[] {
  return prefix.toSpliced(prefix.indexOf(OWN_PROCESSES), 0, '--block-fd', String(descriptor));
}

/** Whether this prefix starts bubblewrap, whose first process holds the output open until every other has ended. */
export function isBubblewrap(prefix: string[]): boolean {
  return prefix.includes(OWN_PROCESSES);
}

/** Each mount slows the next, so this leaves out a folder that has a mount of its own, or whose parent is not writable. */
function movableFolders(rules: Rule[]): string[] {
  return pinnedFolders(rules).filter((folder) => {
    const around = rules.filter(({ path }) => contains(path, folder));
    return around.at(-1)?.access === 'writable' && !around.some(({ path }) => path === folder);
  });
}

function mountOf({ path, access, source = path }: Rule, emptyFile: string): string[] {
  switch (access) {
    case 'writable':
      return [source === path ? '--bind-try' : '--bind', source, path];
    case 'read-only':
      return ['--ro-bind-try', source, path];
    case 'hidden':
      return ['--tmpfs', path];
    case 'secret':
      return ['--ro-bind', emptyFile, path];
  }
}
