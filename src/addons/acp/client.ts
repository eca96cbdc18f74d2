import { findProgram, thisMachine } from '../../platform/workspace/commands/shells';
import { AGENT_PRESETS } from './schema/agents';

/** Returns the presets whose program is on the `PATH`, outside the work trees. None is started. */
export function installedAgents(): string[] {
  const isInstalled = (program = ''): boolean =>
    [program, `${program}.exe`].some((name) => findProgram(name, thisMachine()));
  return [...AGENT_PRESETS].flatMap(([id, { command }]) => (isInstalled(command.split(' ')[0]) ? id : []));
}
