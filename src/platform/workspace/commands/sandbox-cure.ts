import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { dataFolderOf } from '../../store/layout';
import { attempt } from '../files/attempt';

const fileText = (path: string): string | undefined => attempt(() => readFileSync(path, 'utf8'));

/** Says how to let bubblewrap, at `program`, start on this Linux machine. `read` returns a file's text, if it exists. */
export function bubblewrapCure(program: string, read = fileText): string {
  const setting = (name: string): string | undefined => read(`/proc/sys/${name}`)?.trim();
  if (
    ['/.dockerenv', '/run/.containerenv', '/run/secrets/kubernetes.io/serviceaccount/namespace'].some(
      (path) => read(path) !== undefined,
    )
  )
    return 'This container forbids it. Start the container with --security-opt for each of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.';
  if (setting('kernel/apparmor_restrict_unprivileged_userns') === '1') {
    const profile = `abi <abi/4.0>, profile bwrap ${program} flags=(unconfined) { userns, }`;
    return `AppArmor forbids it. Give it a profile with: echo '${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
  }
  if (setting('kernel/unprivileged_userns_clone') === '0')
    return 'Turn on user namespaces with: sudo sysctl -w kernel.unprivileged_userns_clone=1';
  if (setting('user/max_user_namespaces') === '0')
    return 'Turn on user namespaces with: sudo sysctl -w user.max_user_namespaces=15000';
  if (setting('kernel/osrelease')?.endsWith('-Microsoft'))
    return 'WSL 1 cannot run it. Move this distribution to WSL 2.';
  return 'It needs user namespaces. Run Longhaul outside any other sandbox, on a system that allows them.';
}

/** Whether the owner has said that missions may go on unattended on this machine while it has no sandbox. */
export function allowsNoSandbox(): boolean {
  return existsSync(consentFile());
}

/** Keeps the owner's word, and returns the file that holds it. */
export function allowNoSandbox(): string {
  const file = consentFile();
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, 'While this file exists, missions run on this machine even if its sandbox cannot start.\n');
  return file;
}

/** The file is not among the settings, which people copy from one machine to another. */
export function consentFile(): string {
  return join(dataFolderOf(process.platform, process.env, homedir()), 'longhaul', 'allow-no-sandbox');
}
