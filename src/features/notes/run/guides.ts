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
/** The most folders that are searched for guides before one step. */
const MAX_FOLDERS = 100;

/** For each conversation, the paths from its assignments that have already been searched for guides. */
const lookedUp = new WeakMap<Conversation, Set<string>>();

const PathArguments = z.object({ path: z.string().catch(''), command: z.string().catch('') });

/** Finds a folder's guide: its AGENTS.md, or else its CLAUDE.md. It may be untracked, as personal files often are. */
export async function guideIn(workspace: Workspace, folder: string): Promise<string | undefined> {
  const names = await workspace.entries(folder).catch(unlessOffline([]));
  const name = names.find((each) => /^AGENTS\.md$/i.test(each)) ?? names.find((each) => each === 'CLAUDE.md');
  return name && join(folder, name);
}

/** Reads a guide and, for a CLAUDE.md, the repository's Markdown files that it imports with `@path`. */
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

/**
 * Returns a message for the guide of each folder that the latest reply's tool calls mention, that Development's feature
 * names, or that its slice has changed.
 */
export async function guideMessages(
  session: Session,
  { conversation, messages, isInterlude }: TurnState,
): Promise<PendingMessage[]> {
  if (isInterlude) return [];
  const { mission, home, workRoot: root } = session;
  const slice = conversation.role === 'development' ? openSlice(mission) : undefined;
  const assigned = slice ? [...pathsIn(featureById(mission, slice.feature).description), ...slice.touched] : [];
  const seen = lookedUp.get(conversation) ?? new Set();
  const fresh = assigned.filter((path) => !seen.has(path));
  const folders = [...pathsInLastReply(messages), ...fresh].flatMap((path) => {
    const parts = relative(root, resolve(root, path)).split(/[\\/]/);
    if (parts.some((part) => /^(|\.\.|\.git|\.agent|node_modules)$/.test(part))) return [];
    return parts.slice(0, 20).map((_, index) => parts.slice(0, index + 1).join('/'));
  });
  const guides = await Promise.all([...new Set(folders)].slice(0, MAX_FOLDERS).map((folder) => guideIn(home, folder)));
  for (const path of fresh) seen.add(path);
  lookedUp.set(conversation, seen);
  // If the repository has few guides, the conversation's opening message already includes them.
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

/**
 * Returns all nested guides if they are few and short enough to give to an agent from the start, and otherwise none.
 */
export async function fewGuides(workspace: Workspace): Promise<ProjectNote[]> {
  const paths = (await workspace.files()).filter((path) => /\/(AGENTS|CLAUDE)\.md$/i.test(path));
  const folders = [...new Set(paths.map(dirname))].sort((a, b) => a.split('/').length - b.split('/').length);
  if (folders.length > FEW.guides) return [];
  const guides = await Promise.all(folders.map((folder) => guideIn(workspace, folder)));
  const notes = (await Promise.all(guides.flatMap((path) => (path ? [readGuide(workspace, path)] : [])))).flat();
  return notes.reduce((sum, { text }) => sum + text.length, 0) > FEW.characters ? [] : notes;
}

function pathsInLastReply(messages: readonly Message[]): string[] {
  const reply = messages.findLast((message) => message.role === 'assistant');
  return (reply?.calls ?? []).flatMap((call) => {
    try {
      const { path, command } = PathArguments.parse(JSON.parse(call.arguments));
      return [path, ...pathsIn(command)];
    } catch {
      return [];
    }
  });
}

/** Returns the words that may be paths: any with a slash, and the folder after `cd`. */
function pathsIn(text: string): string[] {
  return text.slice(0, 4000).match(/[\p{L}\p{N}_.@-]*\/[\p{L}\p{N}_.@/-]*(?<!\.)|(?<=\bcd )[\p{L}\p{N}_.@-]+/gu) ?? [];
}
