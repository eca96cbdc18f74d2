import { existsSync } from 'node:fs';
import { Message, Prefix } from '../../core/conversation';
import { conversationFile, type MissionStore } from './layout';
import { LineReader } from './line-reader';
import { LineWriter } from './line-writer';

/** One conversation on disk: its prefix on the first line, then its messages. */
export class ConversationFile {
  readonly prefix: Prefix;
  readonly messages: Message[];
  private readonly lines: LineWriter;

  /**
   * Opens or creates the file. `prefix` is used only for a new conversation: an existing one keeps its stored prefix.
   */
  constructor(store: MissionStore, id: string, prefix: Prefix) {
    const path = conversationFile(store, id);
    if (!existsSync(path)) LineWriter.create(path, [prefix]);
    const reader = new LineReader(path);
    const [first, ...rest] = reader.read();
    const stored = Prefix.safeParse(first?.value);
    if (!stored.success) throw reader.damage(1, "the line is not a conversation's prefix");
    this.prefix = stored.data;
    this.messages = rest.map(({ number, value }) => {
      const message = Message.safeParse(value);
      if (!message.success) throw reader.damage(number, 'the line is not a message');
      return message.data;
    });
    this.lines = new LineWriter(path, reader.wholeBytes);
  }

  append(message: Message): void {
    this.lines.append(message, { durable: false });
    this.messages.push(message);
  }

  close(): void {
    this.lines.close();
  }
}
