// The two ways in which a test may be skipped. `test` is mocha's `this`, in a test or in a `before` hook.
import { findSandbox } from '../../src/platform/workspace/commands/sandbox';

/** For something that can be installed, such as a browser. With the variable CI set, its absence fails the test. */
export function needs(test, what, isThere) {
  if (!isThere && process.env.CI) throw new Error(`This test needs ${what}, and CI may not skip it.`);
  appliesOnly(test, `with ${what}`, isThere);
}

/** For a test that means nothing on this system or for this user, whatever is installed. */
export function appliesOnly(test, where, applies) {
  if (applies) return;
  console.log(`      Skipped: it runs only ${where}.`);
  test.skip();
}

export function linuxOnly(test) {
  appliesOnly(test, 'on Linux', process.platform === 'linux');
}

export function posixOnly(test) {
  appliesOnly(test, 'on Linux and macOS', process.platform !== 'win32');
}

export async function needsSandbox(test) {
  posixOnly(test);
  const sandbox = await findSandbox();
  needs(test, `a sandbox (${sandbox.missing})`, 'name' in sandbox);
}
