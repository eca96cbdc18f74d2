import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import { textOf } from '../../../engine/project-files';
import { detectCommands } from '../../../platform/workspace/detect-commands';
import type { Workspace } from '../../../platform/workspace/workspace';
import { SERVICES_HEADING } from './draft-agent-folder';

/**
 * Returns the names of the detected commands, which Master may correct. A command is the owner's if they wrote
 * services.yaml themselves, or if it differs from what detection finds.
 */
export async function correctableCommands({ plan, planning }: Mission, home: Workspace): Promise<string[]> {
  const isDrafted = (await textOf(home, AGENT_FOLDER.services)).includes(SERVICES_HEADING);
  const detected = isDrafted ? await detectCommands(home) : {};
  const unedited = Object.keys(detected).filter((name) => detected[name] === plan.project.commands[name]);
  return [...unedited, ...Object.keys(planning.replaced)];
}
