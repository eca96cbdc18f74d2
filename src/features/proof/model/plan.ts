import type { Assertion, Project } from '../../../core/plan';
import { COMMAND_KINDS, type ProofPlan } from '../schema/proof';

/**
 * Pins what a proof will run. A command of several packages is named like `test:web`, and runs with its kind. `detected`
 * names the commands that nobody wrote down.
 */
export function proofPlan(
  { commands, settings = {} }: Project,
  assertions: Assertion[],
  terms: Pick<ProofPlan, 'timeoutSeconds' | 'testPaths' | 'testsMayChange'>,
  detected: string[] = [],
): ProofPlan {
  const folder = settings.install?.cwd;
  return {
    install: commands.install && folder ? `cd '${folder}' && ${commands.install}` : commands.install,
    commands: COMMAND_KINDS.flatMap((kind) =>
      Object.entries(commands)
        .filter(([name]) => name === kind || (name.startsWith(`${kind}:`) && settings[name]?.paths !== undefined))
        .map(([name, command]) => {
          const { cwd, report, timeout = terms.timeoutSeconds } = settings[name] ?? {};
          const isOptional = (kind !== 'test' && detected.includes(name)) || undefined;
          return { name, kind, command, cwd, report, timeoutSeconds: timeout, isOptional };
        }),
    ),
    assertions: assertions.map(({ id, title, kind, check }) => ({ id, title, kind, check })),
    ...terms,
  };
}
