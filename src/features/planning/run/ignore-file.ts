import { readConfig } from '../../../app/config';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { sourceFile, textOf } from '../../../engine/project-files';
import type { Workspace } from '../../../platform/workspace/workspace';

const HEADER = '# Written by Longhaul, from "shareMissions" in config.yaml. To keep your own edits, remove this line.';
const GENERATED = ['/missions/', '/FACTS.md', '/rules/README.md'];

/**
 * Keeps the generated files under `.agent/` out of `git status`, unless the project shares them. With no setting, a
 * project that has committed a mission goes on sharing, so that its clones do not get half of a mission's files.
 */
export async function updateIgnoreFile(workspace: Workspace): Promise<void> {
  const present = await textOf(workspace, AGENT_FOLDER.ignore);
  if (present && !present.startsWith(HEADER)) return;
  const config = await sourceFile(workspace, AGENT_FOLDER.config);
  const isShared =
    (config && readConfig(config).options.shareMissions) ?? (await workspace.isTracked(AGENT_FOLDER.missions));
  const text = [HEADER, '/.gitignore', ...(isShared ? [] : GENERATED), ''].join('\n');
  if (text !== present) await workspace.writeBytes(AGENT_FOLDER.ignore, Buffer.from(text));
}
