import { CONFIG_TEMPLATE } from '../../../app/config';
import { AGENT_FOLDER, PITFALLS_TEMPLATE } from '../../../core/agent-folder';
import { textOf } from '../../../engine/project-files';
import { MAX_FILE_BYTES } from '../../../lib/decode-text';
import { detectCommands } from '../../../platform/workspace/detect-commands';
import type { Workspace } from '../../../platform/workspace/workspace';
import { addToServices } from '../model/files/write-services';
import { updateIgnoreFile } from './ignore-file';

export const SERVICES_HEADING = '# Each milestone and the gate run build, typecheck, lint and test.';

const SERVICES_TEMPLATE = `${SERVICES_HEADING} The agents are told of the rest.
commands: {}

# NAME: { start: COMMAND, healthcheck: COMMAND, port: NUMBER, depends_on: [NAME] }
services: {}
`;

const TEMPLATES = {
  [AGENT_FOLDER.config]: CONFIG_TEMPLATE,
  [AGENT_FOLDER.architecture]:
    '# Architecture\n\n<!-- The parts of this project and the rules between them. Every agent is given this file. -->\n',
  [AGENT_FOLDER.environment]:
    '# Environment\n\n<!-- Tools, versions and variables that the project needs. Every agent is given this file, so keep secrets out. -->\n',
  [AGENT_FOLDER.pitfalls]: PITFALLS_TEMPLATE,
  [`${AGENT_FOLDER.rules}/README.md`]:
    '# Rules\n\n<!-- Every agent is given each Markdown file in this folder. One whose front matter has a pattern or a\ncommand is also checked at each handoff. -->\n',
};

/** Creates the project's missing files under `.agent/`, and returns their paths. */
export async function draftAgentFolder(workspace: Workspace): Promise<string[]> {
  const drafted: string[] = [];
  const draft = async (path: string, text: () => string | Promise<string>): Promise<void> => {
    if (await workspace.readBytes(path, MAX_FILE_BYTES)) return;
    await workspace.writeBytes(path, Buffer.from(await text()));
    drafted.push(path);
  };
  await draft(AGENT_FOLDER.services, async () =>
    addToServices(SERVICES_TEMPLATE, { commands: await detectCommands(workspace), services: [] }),
  );
  for (const [path, text] of Object.entries(TEMPLATES)) await draft(path, () => text);
  await updateIgnoreFile(workspace);
  return drafted;
}

/** Adds a paragraph to one of the project's files, unless it is there already. */
export async function appendOnce(workspace: Workspace, path: string, paragraph: string): Promise<void> {
  const text = (await textOf(workspace, path)) || (TEMPLATES[path] ?? '');
  if (!text.includes(paragraph)) await workspace.writeBytes(path, Buffer.from(`${text.trimEnd()}\n\n${paragraph}\n`));
}
