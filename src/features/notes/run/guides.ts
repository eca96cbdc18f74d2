import { relative, resolve } from 'node:path';
import { dirname, join } from 'node:path/posix';
import * as z from 'zod';
import { unlessOffline } from '../../../addons/remote/schema/machine';
import type { Message } from '../../../core/conversation';
import { type Conversation, featureById, openSlice } from '../../../core/mission';
import type { PendingMessage } from '../../../engine/agent/agent';
import { textOf } from '../../../engine/project-files';
import { fileTag } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import type { TurnState } from '../../../engine/step-context';
import type { Workspace } from '../../../platform/workspace/workspace';
import { guideBackground, type ProjectNote } from './project-text';

const FEW = { guides: 5, characters: 4000 };
const MAX_IMPORTS = 10;
/** How many folders are looked into before a step. */
const MAX_FOLDERS = 100;

/** The paths of assignments whose guides each conversation has had. */
const lookedUp = new WeakMap<Conversation, Set<string>>();

const Reach = z.object({ path: z.string().catch(''), command: z.string().catch('') });

/** A folder's AGENTS.md, or else its CLAUDE.md. Git need not know it, since it is often a personal file. */
export async function guideIn(workspace: Workspace, folder: string): Promise<string | undefined> {
  const names = await workspace.entries(folder).catch(unlessOffline([]));
  const name = names.find((each) => /^AGENTS\.md$/i.test(each)) ?? names.find((each) => each === 'CLAUDE.md');
  return name && join(folder, name);
}

/** The guide and, for a CLAUDE.md, the Markdown files of the repository that it imports with `@path`. */
export async function readGuide(workspace: Workspace, guide: string): Promise<ProjectNote[]> {
  const paths = new Set([guide]);
  const notes: ProjectNote[] = [];
  for (const path of paths) {
    const text = await noteText(workspace, path);
    if (text) notes.push({ path, text });
    const prose = guide.endsWith('CLAUDE.md') ? text.replace(/```[^]*?```|`[^`\n]*`/g, '') : '';
    for (const [, written = ''] of [...prose.matchAll(/(?:^|\s)@([^\s/]\S*\.md)\b/g)].slice(0, MAX_IMPORTS)) {
      const imported = await workspace.resolve(join(dirname(path), written)).catch(unlessOffline(''));
      if (imported.endsWith('.md') && paths.size <= MAX_IMPORTS) paths.add(imported);
    }
  }
  return notes;
}

export async function noteText(workspace: Workspace, path: string): Promise<string> {
  const text = await textOf(workspace, path).catch(unlessOffline(`(${path} cannot be read whole.)`));
  return text.replace(/<!--[^]*?-->/g, '').trim();
}

/** The guides of the folders that the latest reply reached, or that Development's assignment names or has changed. */
export async function guideMessages(
  session: Session,
  { conversation, messages, isInterlude }: TurnState,
): Promise<PendingMessage[]> {
  if (isInterlude) return [];
  const { mission, home, workRoot: root } = session;
  const slice = conversation.role === 'development' ? openSlice(mission) : undefined;
  const assigned = slice ? [...wordsOf(featureById(mission, slice.feature).description), ...slice.touched] : [];
  const seen = lookedUp.get(conversation) ?? new Set();
  const fresh = assigned.filter((path) => !seen.has(path));
  const folders = [...reachedIn(messages), ...fresh].flatMap((path) => {
    const parts = relative(root, resolve(root, path)).split(/[\\/]/);
    if (parts.some((part) => /^(|\.\.|\.git|\.agent|node_modules)$/.test(part))) return [];
    return parts.slice(0, 20).map((_, index) => parts.slice(0, index + 1).join('/'));
  });
  const guides = await Promise.all([...new Set(folders)].slice(0, MAX_FOLDERS).map((folder) => guideIn(home, folder)));
  for (const path of fresh) seen.add(path);
  lookedUp.set(conversation, seen);
  // The opening of a conversation holds the guides of a repository that has few.
  const isTold = (path: string): boolean =>
    messages.some(({ role, text }) => role === 'user' && text.includes(fileTag(path)));
  return guides
    .filter((path) => path !== undefined)
    .map((path) => ({
      key: `guide:${path}`,
      async text() {
        const isInOpening = messages.length === 0 ? (await fewGuides(home)).some((n) => n.path === path) : isTold(path);
        return isInOpening ? '' : guideBackground(mission, await readGuide(home, path));
      },
    }));
}

/** The nested guides, if they are so few and short that an agent may as well have them from the start. */
export async function fewGuides(workspace: Workspace): Promise<ProjectNote[]> {
  const paths = (await workspace.files()).filter((path) => /\/(AGENTS|CLAUDE)\.md$/i.test(path));
  const folders = [...new Set(paths.map(dirname))].sort((a, b) => a.split('/').length - b.split('/').length);
  if (folders.length > FEW.guides) return [];
  const guides = await Promise.all(folders.map((folder) => guideIn(workspace, folder)));
  const notes = (await Promise.all(guides.flatMap((path) => (path ? [readGuide(workspace, path)] : [])))).flat();
  return notes.reduce((sum, { text }) => sum + text.length, 0) > FEW.characters ? [] : notes;
}

function reachedIn(messages: readonly Message[]): string[] {
  const reply = messages.findLast((message) => message.role === 'assistant');
  return (reply?.calls ?? []).flatMap((call) => {
    try {
      const { path, command } = Reach.parse(JSON.parse(call.arguments));
      return [path, ...wordsOf(command)];
    } catch {
      return [];
    }
  });
}

/** Those that may be paths: any with a slash, and the folder after `cd`. */
function wordsOf(text: string): string[] {
  return text.slice(0, 4000).match(/[\p{L}\p{N}_.@-]*\/[\p{L}\p{N}_.@/-]*(?<!\.)|(?<=\bcd )[\p{L}\p{N}_.@-]+/gu) ?? [];
}
