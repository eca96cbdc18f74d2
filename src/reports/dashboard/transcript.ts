import type { Message, ToolCall } from '../../core/conversation';
import type { Entry } from './board';
import { shownLine, shownText } from './shown';
import { TrackedList } from './tracked-list';

/** How much of a text the page gets. The rest is a click away. */
const MAX_TEXT = 3000;

/** A conversation as lines to read: each call is one, with its result in it. */
export class Transcript {
  readonly entries = new TrackedList<Entry>();
  private readonly wholes: string[][] = [];
  private readonly calls = new Map<string, number>();
  private replies = 0;

  take(message: Message): void {
    if (message.role === 'user') return void this.add({ kind: 'told' }, message.text);
    if (message.role === 'tool') return this.answer(message.call, message.text);
    if (message.text.trim()) this.add({ kind: 'said' }, message.text);
    for (const call of message.calls) {
      const { subject, text } = readCall(call);
      this.calls.set(call.id, this.add({ kind: 'call', tool: shownLine(call.name, 80), subject }, text));
    }
    this.replies++;
  }

  /** An entry with nothing left out. */
  whole(index: number): string | undefined {
    return this.wholes[index]?.join('\n\n');
  }

  clear(): void {
    this.entries.replace([]);
    this.calls.clear();
    this.wholes.length = this.replies = 0;
  }

  private add(entry: Pick<Entry, 'kind' | 'tool' | 'subject'>, whole: string): number {
    this.wholes.push([whole]);
    const text = shownText(whole.trim(), MAX_TEXT);
    return this.entries.add({ ...entry, replies: this.replies, text, isCut: whole.length > MAX_TEXT });
  }

  private answer(call: string, text: string): void {
    const index = this.calls.get(call) ?? -1;
    this.wholes[index]?.push(text);
    this.entries.amend(index, {
      result: shownText(text, MAX_TEXT),
      isError: text.startsWith('Error: '),
      ...(text.length > MAX_TEXT && { isCut: true }),
    });
  }
}

/** The first text among a call's arguments says what it is about, as a rule: a path, a command or a summary. */
function readCall(call: ToolCall): { subject: string; text: string } {
  try {
    const values = Object.entries(JSON.parse(call.arguments) as Record<string, unknown>);
    const about = values.find(([name, value]) => name !== 'kind' && typeof value === 'string')?.[1];
    const lines = values.map(
      ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    return { subject: typeof about === 'string' ? shownLine(about, 160) : '', text: lines.join('\n') };
  } catch {
    return { subject: '', text: call.arguments };
  }
}
