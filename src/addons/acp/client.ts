import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { AGENT_PRESETS } from './schema/agents';

/** Returns the presets whose program is on the search path. None is started. */
export function installedAgents(searchPath = process.env.PATH ?? ''): string[] {
  const folders = searchPath.split(delimiter).filter((folder) => isAbsolute(folder));
  const isInstalled = (program = ''): boolean =>
    folders.some((folder) => existsSync(join(folder, program)) || existsSync(join(folder, `${program}.exe`)));
  return [...AGENT_PRESETS].flatMap(([id, { command }]) => (isInstalled(command.split(' ')[0]) ? id : []));
}
