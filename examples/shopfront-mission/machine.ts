import { execFileSync } from 'node:child_process';
import { findBrowser } from '../../src/platform/workspace/browser/find-browser';
import { thisMachine } from '../../src/platform/workspace/commands/shells';

/** What the copy's `.agent/environment.md` tells every agent, where it is so. */
export const NO_BROWSER = 'No browser is installed, so no assertion can be tried on the page.';

export function hasBrowser(): boolean {
  return !('missing' in findBrowser(thisMachine()));
}

const FIND_PORT = `
const server = require('node:net').createServer();
const attempt = (left) => {
  server.once('error', (error) => { if (left === 0) throw error; attempt(left - 1); });
  server.listen(require('node:crypto').randomInt(10000, 32768), '127.0.0.1');
};
server.on('listening', () => { process.stdout.write(String(server.address().port)); server.close(); });
attempt(100);`;

/** It lies below the ports that the system hands out, so no other connection gets it before the shop starts. */
export function freePort(): number {
  return Number(execFileSync(process.execPath, ['--input-type=commonjs', '-e', FIND_PORT], { encoding: 'utf8' }));
}
