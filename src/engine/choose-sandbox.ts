import { noSandboxRefusal } from '../core/no-sandbox';
import type { Options } from '../core/options';
import { UserError } from '../lib/user-error';
import type { Workspace } from '../platform/workspace/workspace';

/**
 * Returns the name of the sandbox that commands will run in, or null. Throws if there is none and one is required, or
 * one `isReliedOn` and the owner has not allowed `machine` to do without.
 */
export async function sandboxOf(
  workspace: Workspace,
  { sandbox: wanted }: Pick<Options, 'sandbox'>,
  { isReliedOn, machine }: { isReliedOn: boolean; machine?: string },
): Promise<string | null> {
  if (wanted === 'off') return null;
  const sandbox = await workspace.sandbox();
  if ('name' in sandbox) return sandbox.name;
  if (wanted === 'required') throw new UserError(`A sandbox is required, and there is none: ${sandbox.missing}`);
  if (isReliedOn && !(await workspace.allowsNoSandbox()))
    throw new UserError(noSandboxRefusal(sandbox.missing, machine));
  return null;
}
