import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { checkoutsFolderOf } from '../branches/worktree';
import { NO_NSENTER } from '../network/namespace';
import { bubblewrapArguments } from './bubblewrap';
import { bubblewrapCure } from './sandbox-cure';
import { type Confinement, type Rule, sandboxRules } from './sandbox-rules';
import { seatbeltProfile } from './seatbelt';
import { findProgram, findSystemProgram, type Machine, thisMachine } from './shells';

export type Sandbox = { name: string; cannotCloseNetwork?: string } | { missing: string };

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** One rule of each kind, so that the probe fails on a system that does not support one of them. */
const PROBE_RULES: Rule[] = [
  { path: '/private/tmp', access: 'writable' },
  { path: '/private/tmp/longhaul/probe', access: 'read-only' },
  { path: '/private/tmp/longhaul/probe/store', access: 'hidden' },
  { path: '/private/etc/hosts', access: 'secret' },
];

/** Finds this machine's sandbox, and runs a test command in it to make sure that it works. */
export async function findSandbox(machine: Machine = thisMachine()): Promise<Sandbox> {
  if (machine.platform === 'darwin') {
    const script = 'cat /etc/shells >/dev/null && ! cat /etc/hosts >/dev/null 2>&1';
    const cure = (): string => 'It cannot start inside another sandbox, so run Longhaul outside any.';
    return probe('sandbox-exec', SANDBOX_EXEC, ['-p', seatbeltProfile(PROBE_RULES), '/bin/sh', '-c', script], cure);
  }
  if (machine.platform !== 'linux')
    return { missing: 'Commands can be sandboxed only on Linux and macOS. On Windows, run Longhaul inside WSL 2.' };
  const program = findProgram('bwrap', machine);
  if (!program) return { missing: 'bubblewrap is not installed. Install the package "bubblewrap".' };
  const sandbox = await probe('bubblewrap', program, [...bubblewrapArguments([], ''), '/bin/sh', '-c', ':'], () =>
    bubblewrapCure(realpathSync(program)),
  );
  return 'missing' in sandbox || findSystemProgram('nsenter', machine)
    ? sandbox
    : { ...sandbox, cannotCloseNetwork: NO_NSENTER };
}

/** Returns the command prefix that runs a program inside the sandbox, and the rules that apply there. */
export async function confinement(
  sandbox: Sandbox,
  what: Confinement,
  cwd: string,
): Promise<{ prefix: string[]; rules: Rule[] }> {
  if ('missing' in sandbox) throw new UserError(`The command cannot be confined. ${sandbox.missing}`);
  const { root, commonDir } = what.repository;
  if (process.platform === 'darwin') {
    const rules = await sandboxRules(what);
    return { prefix: prefixFor(rules, cwd), rules };
  }

  const emptyFile = join(commonDir, 'longhaul/empty');
  if (statSync(emptyFile, { throwIfNoEntry: false })?.size !== 0) {
    mkdirSync(dirname(emptyFile), { recursive: true, mode: 0o700 });
    writeFileSync(emptyFile, '');
  }
  // Only an existing path can be made read-only, and the owner may have deleted `.agent/`.
  if (!existsSync(join(root, '.agent'))) await mkdir(join(root, '.agent')).catch(() => undefined);
  // The first checkout may be made while this command runs.
  await mkdir(checkoutsFolderOf(what.repository), { recursive: true, mode: 0o700 }).catch(() => undefined);
  const rules = (await sandboxRules(what)).filter(({ path }) => existsSync(path));
  return { prefix: prefixFor(rules, cwd, emptyFile), rules };
}

/** Returns the command prefix that applies these rules. On Linux, `emptyFile` is shown in place of each secret file. */
export function prefixFor(rules: Rule[], cwd: string, emptyFile = ''): string[] {
  if (process.platform === 'darwin') return [SANDBOX_EXEC, '-p', seatbeltProfile(rules)];
  const program = findProgram('bwrap', thisMachine()) ?? 'bwrap';
  return [program, ...bubblewrapArguments(rules, emptyFile), '--chdir', cwd, '--'];
}

function probe(name: string, program: string, args: string[], cure: () => string): Promise<Sandbox> {
  return new Promise((resolve) => {
    execFile(program, args, { env: { PATH: '/usr/bin:/bin' }, timeout: 20_000 }, (error, _, stderr) => {
      resolve(
        error
          ? { missing: `${name} cannot start here (${oneLine(stderr || error.message, 300)}). ${cure()}` }
          : { name },
      );
    });
  });
}
