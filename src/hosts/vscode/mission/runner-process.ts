import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { workFolderOf } from '../../../platform/workspace/branches/worktree';
import { thisMachine } from '../../../platform/workspace/commands/shells';
import { once } from '../../../platform/workspace/queue';
import type { Cli } from '../../client/cli-process';
import { certificateVariables, proxyVariables, systemCertificates } from '../../client/editor-network';
import { lastingNode } from '../../client/lasting-node';

const node = once(() => lastingNode(thisMachine()));
const certificates = once(() => Promise.resolve(systemCertificates()));

/** Returns the Node and the network settings for a process that the extension starts. */
export async function processSettings(): Promise<Pick<Cli, 'node' | 'env'>> {
  // Only the user's own values count, so that a repository cannot send the API keys through a proxy of its choice.
  const setting = (name: string): unknown => vscode.workspace.getConfiguration('http').inspect(name)?.globalValue;
  const names = ['proxy', 'noProxy', 'proxyAuthorization', 'proxySupport'];
  const pem = setting('systemCertificates') === false ? '' : await certificates();
  const folder = join(workFolderOf(process.platform, process.env, homedir()), 'certificates');
  return {
    node: await node(),
    env: {
      ...proxyVariables(Object.fromEntries(names.map((name) => [name, setting(name)])), process.env),
      ...certificateVariables(pem, folder, process.env),
    },
  };
}
