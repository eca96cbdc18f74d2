import type { Mission } from './mission';
import type { Options } from './options';

const ALLOW = 'longhaul doctor --allow-no-sandbox';
const REFUSAL = new RegExp(`^There is no sandbox[^]*?\\. ([^]*)\\nTo go on .* "${ALLOW}(?: --machine ([^\\s"]+))?"`);

/**
 * Whether a mission may lack a sandbox only on the owner's word. That is so if nobody will read its plan, or if the plan
 * has told of a sandbox.
 */
export function reliesOnSandbox({ yes }: Options, mission?: Pick<Mission, 'runner' | 'threads'>): boolean {
  return yes || mission?.threads.origin !== undefined || Boolean(mission?.runner?.sandbox);
}

export function allowNoSandboxCommand(machine: string | undefined): string {
  return machine === undefined ? ALLOW : `${ALLOW} --machine ${machine}`;
}

/** Refuses to start without a sandbox. `missing` says why there is none, and names the cure. */
export function noSandboxRefusal(missing: string, machine: string | undefined): string {
  return (
    `There is no sandbox, so commands would run unwatched with all your rights. ${missing}\n` +
    `To go on without one, run "${allowNoSandboxCommand(machine)}" once in a terminal, or pass --sandbox off for one mission.`
  );
}

/** Recognises `noSandboxRefusal`, which reaches a host as text from another process. */
export function readNoSandboxRefusal(message: string): { missing: string; machine?: string } | undefined {
  const [, missing, machine] = REFUSAL.exec(message) ?? [];
  return missing === undefined ? undefined : { missing, machine };
}
