import { existsSync } from 'node:fs';
import { Message } from '../../core/conversation';
import { conversationFile, type MissionStore } from '../../platform/store/layout';
import { LineReader } from '../../platform/store/line-reader';

/** Reads a conversation's file incrementally. It never writes, so a runner may be appending at the same time. */
export class ConversationView {
  private readonly lines: LineReader;

  constructor(
    store: MissionStore,
    readonly id: string,
  ) {
    this.lines = new LineReader(conversationFile(store, id), 'carry on: the mission does not need it');
  }

  /** Returns the messages added since the last call. */
  readNew(): Message[] {
    if (!existsSync(this.lines.path)) return [];
    // The first line holds the conversation's fixed prefix, which is not a message.
    const records = this.lines.read().filter(({ number }) => number > 1);
    return records.map(({ number, value }) => {
      const message = Message.safeParse(value);
      if (!message.success) throw this.lines.damage(number, 'the line is not a message');
      return message.data;
    });
  }
}
