import { pinnedFolders, type Rule } from './sandbox-rules';

/** What root needs to unpack archives and run servers. Without CAP_SYS_ADMIN it cannot undo a mount. */
const ROOT_CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'KILL', 'SETUID', 'SETGID', 'NET_BIND_SERVICE'];

/** Only what exists can be mounted. `emptyFile` takes the place of each secret one. */
export function bubblewrapArguments(rules: Rule[], emptyFile: string): string[] {
  const kept = process.getuid?.() === 0 ? ROOT_CAPABILITIES.flatMap((name) => ['--cap-add', `CAP_${name}`]) : [];
  return [
    // With `--die-with-parent`, a server would end with the shell that started it. The supervisor ends the sandbox.
    ...['--unshare-pid', '--cap-drop', 'ALL', ...kept],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    // A mount point cannot be renamed, even one that a writable mount covers again, in which files move freely.
    ...pinnedFolders(rules).flatMap((path) => ['--ro-bind-try', path, path]),
    ...rules.flatMap((rule) => mountOf(rule, emptyFile)),
    ...rules.flatMap(({ path, access }) => (access === 'hidden' ? ['--remount-ro', path] : [])),
  ];
}

function mountOf({ path, access }: Rule, emptyFile: string): string[] {
  switch (access) {
    case 'writable':
      return ['--bind-try', path, path];
    case 'read-only':
      return ['--ro-bind-try', path, path];
    case 'hidden':
      return ['--tmpfs', path];
    case 'secret':
      return ['--ro-bind', emptyFile, path];
  }
}
