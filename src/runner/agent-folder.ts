import { AGENT_FOLDER } from '../domain/agent-folder';
import { CONFIG_TEMPLATE } from '../formats/config';
import type { SourceFile } from '../formats/plan/plan-files';
import { addToServices } from '../formats/plan/services';
import { inline } from '../formats/record/markdown';
import { decodeText, MAX_FILE_BYTES } from '../formats/text';
import type { ProjectNote } from '../roles/background';
import { detectCommands } from '../workspace/detect-commands';
import type { Workspace } from '../workspace/workspace';

const SERVICES_TEMPLATE = `# Each milestone and the gate run build, typecheck, lint and test. The agents are told of the rest.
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
  [AGENT_FOLDER.pitfalls]:
    '# Pitfalls\n\n<!-- Mistakes not to make again. Missions add theirs, you may edit them, and every agent is given them. -->\n',
  [`${AGENT_FOLDER.rules}/README.md`]: '# Rules\n\n<!-- Every agent is given each Markdown file in this folder. -->\n',
};

/** Writes whichever of the project's files are missing, and gives their paths. */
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
  return drafted;
}

export async function sourceFile(workspace: Workspace, path: string): Promise<SourceFile | undefined> {
  const bytes = await workspace.readBytes(path, MAX_FILE_BYTES);
  return bytes && { name: path, bytes };
}

export async function textOf(workspace: Workspace, path: string): Promise<string> {
  const file = await sourceFile(workspace, path);
  return file ? decodeText(file.bytes) : '';
}

/** Adds a paragraph to one of the project's files, unless it is there already. */
export async function appendOnce(workspace: Workspace, path: string, paragraph: string): Promise<void> {
  const text = (await textOf(workspace, path)) || (TEMPLATES[path] ?? '');
  if (!text.includes(paragraph)) await workspace.writeBytes(path, Buffer.from(`${text.trimEnd()}\n\n${paragraph}\n`));
}

export function sharePitfall(workspace: Workspace, pitfall: string): Promise<void> {
  return appendOnce(workspace, AGENT_FOLDER.pitfalls, `- ${inline(pitfall)}`);
}

/** What agents are told of the project, the most general first. A template that nobody filled in is left out. */
export async function projectNotes(workspace: Workspace): Promise<ProjectNote[]> {
  const files = await workspace.files();
  const guides = files
    .filter((path) => /(^|\/)AGENTS\.md$/i.test(path) && path.includes('/'))
    .sort((a, b) => a.split('/').length - b.split('/').length);
  // The root's guide is often ignored by git, as a personal file.
  const root = await workspace.entries('');
  const rootGuide = root.find((name) => /^AGENTS\.md$/i.test(name)) ?? root.find((name) => name === 'CLAUDE.md');
  const rules = (await workspace.entries(AGENT_FOLDER.rules)).filter((name) => /\.md$/i.test(name));
  const paths = [
    ...(rootGuide ? [rootGuide] : []),
    AGENT_FOLDER.architecture,
    AGENT_FOLDER.environment,
    ...rules.map((name) => `${AGENT_FOLDER.rules}/${name}`),
    AGENT_FOLDER.pitfalls,
    ...guides.slice(0, 100),
  ];
  const notes = await Promise.all(paths.map(async (path) => ({ path, text: await noteText(workspace, path) })));
  return notes.filter(({ text }) => !/^(#[^\n]*)?$/.test(text));
}

async function noteText(workspace: Workspace, path: string): Promise<string> {
  const text = await textOf(workspace, path).catch(() => `(${path} cannot be read whole.)`);
  return text.replace(/<!--[^]*?-->/g, '').trim();
}
