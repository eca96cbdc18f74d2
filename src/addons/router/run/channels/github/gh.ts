import { execFile } from 'node:child_process';
import { oneLine } from '../../../../../lib/text';
import { UserError } from '../../../../../lib/user-error';
import { ownPath } from '../../../../../platform/workspace/own-path';
import type { GitHubApi } from './api';

const TIMEOUT_MS = 60_000;

/** Calls the API of `host` through GitHub's CLI, which has the owner's login. */
export function ghApi(host: string): Pick<GitHubApi, 'call'> {
  return {
    call: (method, path, { body, signal } = {}) =>
      new Promise((resolve, reject) => {
        const args = ['api', '--hostname', host, '--method', method, path.slice(1), ...(body ? ['--input', '-'] : [])];
        const env = {
          ...process.env,
          PATH: ownPath(),
          GH_PROMPT_DISABLED: '1',
          NO_COLOR: '1',
          CLICOLOR_FORCE: '0',
          GH_FORCE_TTY: '',
        };
        const options = { env, signal, timeout: TIMEOUT_MS, windowsHide: true };
        const { stdin } = execFile('gh', args, options, (error, stdout, stderr) => {
          if (!error)
            resolve(
              Promise.resolve(stdout).then((text) => ({ status: 200, headers: {}, data: JSON.parse(text) as unknown })),
            );
          else if (error.code === 'ENOENT') reject(new UserError(notInstalled(host)));
          else reject(new UserError(`gh failed: ${oneLine(`${stderr} ${stdout}`.trim() || error.message, 500)}`));
        });
        stdin?.on('error', () => undefined).end(body && JSON.stringify(body));
      }),
  };
}

function notInstalled(host: string): string {
  const variables = host === 'github.com' ? 'GITHUB_TOKEN' : 'GITHUB_TOKEN and GITHUB_API_URL';
  return `Longhaul has no login for GitHub at ${host}. Set ${variables}, or install gh and run "gh auth login".`;
}
