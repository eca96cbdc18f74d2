import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const PROJECT = join(__dirname, '../../..');
export const VSIX = join(PROJECT, 'longhaul.vsix');

export const CODE_SERVER_VERSION = process.env.CODE_SERVER_VERSION ?? '4.114.0';
export const CODE_SERVER_HOME = join(homedir(), '.cache/longhaul', `code-server-${CODE_SERVER_VERSION}`);

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function findSshd() {
  return onPath('sshd') ?? ['/usr/sbin/sshd'].find(existsSync);
}

export function findChromium() {
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  return onPath('chromium', 'chromium-browser', 'google-chrome') ?? [onMac].find(existsSync);
}

/** The command that starts our own code-server. conda's wrapper script would split paths at their spaces. */
export function cachedCodeServer() {
  const command = ['bin/node', 'share/code-server/out/node/entry.js'].map((path) => join(CODE_SERVER_HOME, path));
  // The history is the last thing that micromamba writes.
  return [...command, join(CODE_SERVER_HOME, 'conda-meta/history')].every(existsSync) ? command : undefined;
}

export function findCodeServer() {
  const installed = onPath('code-server');
  return cachedCodeServer() ?? (installed && [installed]);
}
