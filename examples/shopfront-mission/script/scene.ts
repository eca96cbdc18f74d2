import { isDeepStrictEqual } from 'node:util';
import type { NoteKind } from '../../../src/features/notes/schema/events';
import type { Answer, ScriptedMessage, ScriptedRequest } from '../../scripted-model/script';

/** The calls of one reply. Making them twice must do no harm, since an interrupted move is made again. */
export type Move = NonNullable<Answer['calls']>;

/** The moves that answer one brief, in order. The last ends the role's turn. */
export type Scene = Move[];

export interface Cue {
  /** The runner's latest brief, from its heading on. */
  brief: string;
  /** The results of each move made since, without the moves that were cut short. */
  results: string[][];
}

const CUT_SHORT = /^(Interrupted|Not run):/;

export function cueOf({ messages }: ScriptedRequest, heading: RegExp): Cue {
  const start = messages.findLastIndex(({ role, text }) => role === 'user' && heading.test(text));
  const text = messages[start]?.text ?? '';
  const results = resultsOf(messages.slice(start + 1)).filter((move) => !move.some((each) => CUT_SHORT.test(each)));
  return { brief: text.slice(text.search(heading)), results };
}

function resultsOf(messages: ScriptedMessage[]): string[][] {
  const moves: string[][] = [];
  for (const { role, text, calls } of messages) {
    if (calls.length > 0) moves.push([]);
    else if (role === 'tool') moves.at(-1)?.push(text);
  }
  return moves;
}

/** The messages without a move that belongs to no scene, and whether that move was made to its end. */
export function takeOut(move: Move, all: ScriptedMessage[]): { messages: ScriptedMessage[]; wasMade: boolean } {
  const messages: ScriptedMessage[] = [];
  let [isWithin, wasMade] = [false, false];
  for (const message of all) {
    const calls = message.calls.map(({ name, args }) => ({ name, args }));
    if (message.role !== 'tool') isWithin = isDeepStrictEqual(calls, move);
    else if (isWithin) wasMade ||= !CUT_SHORT.test(message.text);
    if (!isWithin) messages.push(message);
  }
  return { messages, wasMade };
}

export function nextMove(scene: Scene, { results }: Cue): Answer {
  return { calls: scene[results.length] ?? scene.at(-1) };
}

export const use = (name: string, args: object): Move => [{ name, args }];
export const read = (...paths: string[]): Move => paths.flatMap((path) => use('read', { path }));
export const write = (path: string, content: string): Move => use('write', { path, content });
export const shell = (command: string): Move => use('shell', { command });
export const note = (kind: NoteKind, text: string): Move => use('note', { kind, text });
export const handoff = (summary: string): Move => use('handoff', { summary });

export type Change = [old: string, replacement: string];

export function edit(path: string, ...changes: Change[]): Move {
  return changes.flatMap(([old, replacement]) => use('edit', { path, old, new: replacement }));
}
