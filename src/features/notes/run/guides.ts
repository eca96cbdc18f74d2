import { relative, resolve } from 'node:path';
import { dirname, join } from 'node:path/posix';
import * as z from 'zod';
import { unlessOffline } from '../../../addons/remote/schema/machine';
import type { Message } from '../../../core/conversation';
import { type Conversation, featureById, openSlice } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { PendingMessage } from '../../../engine/agent/agent';
import { textOf } from '../../../engine/project-files';
import { fileTag } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import type { TurnState } from '../../../engine/step-context';
import { readablePath } from '../../../engine/tools/read';
import { parseJsonAs } from '../../../lib/parse-json';
import type { Workspace } from '../../../platform/workspace/workspace';
import { guideBackground, type ProjectNote } from './project-text';

const FEW = { guides: 5, characters: 4000 };
const MAX_IMPORTS = 10;
/** The most words after an `@` that are looked up for one file. */
const MAX_MENTIONS = 50;
/** The most folders that are searched for guides before one step. */
const MAX_FOLDERS = 100;

/** For each conversation, the paths from its assignments that have already been searched for guides. */
const lookedUp = new WeakMap<Conversation, Set<string>>();

type GuideSource = Pick<Session, 'home' | 'mission'>;

const PathArguments = z.object({ path: z.string().catch(''), command: z.string().catch('') });

/** Finds a folder's guide: its AGENTS.md, or else its CLAUDE.md. It may be untracked, as personal files often are. */
export async function guideIn(workspace: Workspace, folder: string): Promise<string | undefined> {
  const names = await workspace.entries(folder).catch(unlessOffline([]));
  const name = names.find((each) => /^AGENTS\.md$/i.test(each)) ?? names.find((each) => each === 'CLAUDE.md');
  return name && join(folder, name);
}

/**
 * Reads a guide, and the files that it imports with `@path`, directly or through another. Each is read once, and none
 * that an agent may not read. Imports beyond the limit are only named.
 */
export async function readGuide(source: GuideSource, guide: string): Promise<ProjectNote[]> {
  const first = await readable(source, guide);
  if (first === undefined) return [];
  const text = await noteText(source.home, first);
  const notes: ProjectNote[] = text ? [{ path: guide, text }] : [];
  const seen = new Set([first]);
  // The loop also visits the notes that it appends.
  for (const note of notes) {
    const unread: string[] = [];
    for (const written of importsIn(note.text)) {
      const path = await readable(source, join(dirname(note.path), written));
      if (path === undefined || seen.has(path)) continue;
      seen.add(path);
      // A word such as `@types/node` or `@alice` names no file, and is no import.
      const imported = withoutComments(await textOf(source.home, path).catch(unlessOffline('')));
      if (imported && notes.length > MAX_IMPORTS) unread.push(path);
      else if (imported) notes.push({ path, text: imported });
    }
    if (unread.length > 0) note.text += `\n(Too many imports to show here, so read these: ${unread.join(', ')})`;
  }
  return notes;
}

/** Returns the paths after `@`, outside code. An absolute path, or one in a home folder, is left out. */
function importsIn(text: string): string[] {
  const prose = text.replace(/```[^]*?```|~~~[^]*?~~~|`[^`\n]*`/g, '');
  const written = [...prose.matchAll(/(?<=^|[\s(*（：，])@(?![/~])((?:\\ |[^\s()*,;，。；）]){1,300})/g)];
  const paths = written.map(([, path = '']) => path.replace(/#.*|[.:!?"']+$/, '').replaceAll('\\ ', ' '));
  return [...new Set(paths)].slice(0, MAX_MENTIONS);
}

/** Resolves a path, or returns undefined if it leads out of the repository, into git's data or to a secret file. */
async function readable({ home, mission }: GuideSource, written: string): Promise<string | undefined> {
  if (secretsOf(mission.options.secrets)(written)) return undefined;
  return readablePath({ workspace: home, mission }, written).catch(unlessOffline(undefined));
}

function withoutComments(text: string): string {
  return text.replace(/<!--[^]*?-->/g, '').trim();
}

export async function noteText(workspace: Workspace, path: string): Promise<string> {
  return withoutComments(await textOf(workspace, path).catch(unlessOffline(`(${path} cannot be read whole.)`)));
}

/**
 * Returns a message for the guide of each folder that the latest reply's tool calls mention, that Development's feature
 * names, that its slice has changed, or in which the owner started.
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
  const fresh = [mission.startFolder, ...assigned].filter((path) => !seen.has(path));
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
        const isInOpening =
          messages.length === 0 ? (await fewGuides(session)).some((n) => n.path === path) : isTold(path);
        return isInOpening ? '' : guideBackground(mission, await readGuide(session, path));
      },
    }));
}

/**
 * Returns all nested guides if they are few and short enough to give to an agent from the start, and otherwise none.
 */
export async function fewGuides(source: GuideSource): Promise<ProjectNote[]> {
  const workspace = source.home;
  const paths = (await workspace.files(['agents.md', 'claude.md'])).filter((path) => path.includes('/'));
  const folders = [...new Set(paths.map(dirname))].sort((a, b) => a.split('/').length - b.split('/').length);
  if (folders.length > FEW.guides) return [];
  const guides = await Promise.all(folders.map((folder) => guideIn(workspace, folder)));
  const notes = (await Promise.all(guides.flatMap((path) => (path ? [readGuide(source, path)] : [])))).flat();
  return notes.reduce((sum, { text }) => sum + text.length, 0) > FEW.characters ? [] : notes;
}

function pathsInLastReply(messages: readonly Message[]): string[] {
  const reply = messages.findLast((message) => message.role === 'assistant');
  return (reply?.calls ?? []).flatMap((call) => {
    const named = parseJsonAs(PathArguments, call.arguments);
    return named ? [named.path, ...pathsIn(named.command)] : [];
  });
}

/** Returns the words that may be paths: any with a slash, and the folder after `cd`. */
function pathsIn(text: string): string[] {
  return text.slice(0, 4000).match(/[\p{L}\p{N}_.@-]*\/[\p{L}\p{N}_.@/-]*(?<!\.)|(?<=\bcd )[\p{L}\p{N}_.@-]+/gu) ?? [];
}
