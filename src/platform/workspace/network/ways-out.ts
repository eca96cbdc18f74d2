import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isLoopbackName } from '../../models/proxy';
import { attempt, realOf } from '../files/attempt';
import { addressOf, ownProxies } from './upstream';

/** DNS, DNS over TLS and LLMNR, which a local resolver passes on to other hosts. */
const RESOLVER_PORTS = [53, 853, 5355];
const SOCKS_PORT = 1080;

/** Returns the loopback ports that lead to other hosts: those of resolvers, and of the owner's proxies. */
export function portsThatLeadOut(env = process.env): number[] {
  const proxies = ownProxies(env).filter(({ hostname }) => isLoopbackName(hostname));
  const ports = proxies.map((url) =>
    url.protocol.startsWith('socks') && !url.port ? SOCKS_PORT : addressOf(url).port,
  );
  return [...RESOLVER_PORTS, ...ports];
}

/** Returns the local sockets through which a command could resolve a name, or start a program outside the sandbox. */
export function socketsThatLeadOut(allowsContainers: boolean, env = process.env): string[] {
  const user = process.getuid?.();
  const runtime = env.XDG_RUNTIME_DIR ?? `/run/user/${user}`;
  const containers = [
    ...['docker.sock', 'podman/podman.sock', 'containerd/containerd.sock'].flatMap((name) =>
      ['/var/run', runtime].map((folder) => join(folder, name)),
    ),
    ...['.docker/run', '.docker/desktop', '.colima/default', '.orbstack/run', '.rd'].map((folder) =>
      join(env.HOME ?? homedir(), folder, 'docker.sock'),
    ),
    ...[env.DOCKER_HOST, env.CONTAINER_HOST].flatMap((url) => /^unix:\/\/(.+)/.exec(url ?? '')?.[1] ?? []),
  ];
  const others = [
    ...['mDNSResponder', 'nscd/socket', 'avahi-daemon/socket', 'systemd/resolve/io.systemd.Resolve'],
    ...['dbus/system_bus_socket', 'systemd/private', 'libvirt/libvirt-sock', 'tailscale/tailscaled.sock'],
  ].map((name) => join('/var/run', name));
  const sessions = [join(runtime, 'bus'), join(runtime, 'systemd/private'), `/tmp/tmux-${user}/default`];
  const named = [env.TMUX?.split(',')[0], env.VSCODE_IPC_HOOK_CLI].flatMap((path) => path || []);
  const present = [...(allowsContainers ? [] : containers), ...others, ...sessions, ...named].filter((path) =>
    attempt(() => statSync(path, { throwIfNoEntry: false })?.isSocket()),
  );
  return [...new Set(present.flatMap((path) => realOf(path) ?? []))];
}
