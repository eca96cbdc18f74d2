import { pinnedFolders, type Rule } from './sandbox-rules';

/** Builds the profile for macOS's `sandbox-exec`, in which the last matching rule wins. */
export function seatbeltProfile(rules: Rule[]): string {
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    '(allow file-write* (subpath "/dev"))',
    // These keep a command from reading the environment of the owner's other processes.
    '(deny process-info-pidinfo)',
    '(allow process-info-pidinfo (target same-sandbox))',
    '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
    ...rules.flatMap(linesOf),
    ...pinnedFolders(rules).map((path) => `(deny file-write-unlink (literal ${quoted(path)}))`),
  ].join('\n');
}

/**
 * Returns the lines that close the network, to go after a profile. Commands can connect only to loopback, and not to
 * these ports and sockets there. No name is resolved, as the sandbox's proxy does that.
 */
export function networkLines(closedPorts: number[], closedSockets: string[]): string[] {
  return [
    '(deny network-outbound (remote ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
    ...closedSockets.map((path) => `(deny network-outbound (remote unix-socket (path-literal ${quoted(path)})))`),
    '(deny mach-lookup (global-name "com.apple.dnssd.service"))',
  ];
}

function linesOf({ path, access }: Rule): string[] {
  const below = `(subpath ${quoted(path)})`;
  const socket = `(remote unix-socket ${below})`;
  switch (access) {
    case 'writable':
      // Reading is allowed again here, because a work tree can lie inside a hidden folder.
      return [`(allow file-read-data file-write* ${below})`, `(allow network-outbound ${socket})`];
    case 'read-only':
      return [`(allow file-read-data ${below})`, `(deny file-write* ${below})`];
    case 'hidden':
    case 'secret':
      return [`(deny file-read-data file-write* ${below})`, `(deny network-outbound ${socket})`];
  }
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&')}"`;
}
