import type { Message, ToolCall } from '../../core/conversation';
import { displayLine, displayText } from './display-text';
import type { TranscriptEntry } from './state';
import { TrackedList } from './tracked-list';

/** The most characters of one text that are sent to the webview. "Open in full" shows the rest. */
const MAX_TEXT = 3000;

/** Turns a conversation's messages into entries for display. A tool call and its result share one entry. */
export class Transcript {
  readonly entries = new TrackedList<TranscriptEntry>();
  private readonly fullTexts: string[][] = [];
  private readonly calls = new Map<string, number>();
  private replies = 0;

  record(message: Message): void {
    if (message.role === 'user') return void this.add({ kind: 'input' }, message.text);
    if (message.role === 'tool') return this.answer(message.call, message.text);
    if (message.text.trim()) this.add({ kind: 'reply' }, message.text);
    for (const call of message.calls) {
      const { subject, text } = readCall(call);
      this.calls.set(call.id, this.add({ kind: 'call', tool: displayLine(call.name, 80), subject }, text));
    }
    this.replies++;
  }

  /** Returns the uncut text of an entry. */
  whole(index: number): string | undefined {
    return this.fullTexts[index]?.join('\n\n');
  }

  clear(): void {
    this.entries.replace([]);
    this.calls.clear();
    this.fullTexts.length = this.replies = 0;
  }

  private add(entry: Pick<TranscriptEntry, 'kind' | 'tool' | 'subject'>, whole: string): number {
    this.fullTexts.push([whole]);
    const text = displayText(whole.trim(), MAX_TEXT);
    return this.entries.add({ ...entry, replies: this.replies, text, isCut: whole.length > MAX_TEXT });
  }

  private answer(call: string, text: string): void {
    const index = this.calls.get(call) ?? -1;
    this.fullTexts[index]?.push(text);
    this.entries.update(index, {
      result: displayText(text, MAX_TEXT),
      isError: text.startsWith('Error: '),
      ...(text.length > MAX_TEXT && { isCut: true }),
    });
  }
}

/** Formats a tool call. Its subject is the first string argument, which is usually a path, a command or a summary. */
function readCall(call: ToolCall): { subject: string; text: string } {
  try {
    const values = Object.entries(JSON.parse(call.arguments) as Record<string, unknown>);
    const about = values.find(([name, value]) => name !== 'kind' && typeof value === 'string')?.[1];
    const lines = values.map(
      ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    return { subject: typeof about === 'string' ? displayLine(about, 160) : '', text: lines.join('\n') };
  } catch {
    return { subject: '', text: call.arguments };
  }
}
