import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { workFolderOf } from '../../../platform/store/layout';
import { ownPath } from '../../../platform/workspace/own-path';
import type { Cli } from '../../client/cli-process';
import { certificateVariables, proxyVariables, systemCertificates } from '../../client/editor-network';
import { lastingNode } from '../../client/lasting-node';

// Finding these takes a moment, so each window does it once. The Node is sought again if a repository that is opened
// later takes a folder off the `PATH`.
let node: { path?: string; found: Promise<string | undefined> } | undefined;
let certificates: string | undefined;

/** Returns the Node and the network settings for a process that the extension starts. */
export async function processSettings(): Promise<Pick<Cli, 'node' | 'env'>> {
  // Only the user's own values count, so that a repository cannot send the API keys through a proxy of its choice.
  const setting = (name: string): unknown => vscode.workspace.getConfiguration('http').inspect(name)?.globalValue;
  const names = ['proxy', 'noProxy', 'proxyAuthorization', 'proxySupport'];
  const pem = setting('systemCertificates') === false ? '' : (certificates ??= systemCertificates());
  const folder = join(workFolderOf(process.platform, process.env, homedir()), 'certificates');
  const path = ownPath();
  if (!node || node.path !== path) node = { path, found: lastingNode(process.platform) };
  return {
    node: await node.found,
    env: {
      ...proxyVariables(Object.fromEntries(names.map((name) => [name, setting(name)])), process.env),
      ...certificateVariables(pem, folder, process.env),
    },
  };
}
