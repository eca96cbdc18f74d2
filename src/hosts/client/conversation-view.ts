import { existsSync } from 'node:fs';
import { Message } from '../../core/conversation';
import { conversationFile, type MissionStore } from '../../platform/store/layout';
import { LineReader } from '../../platform/store/line-reader';

/** A conversation as a host sees it. It changes nothing, so it may follow one that is being written. */
export class ConversationView {
  private readonly lines: LineReader;

  constructor(
    store: MissionStore,
    readonly id: string,
  ) {
    this.lines = new LineReader(conversationFile(store, id), 'carry on: the mission does not need it');
  }

  /** The messages since the last call. Its file is made a moment after the event that opens it. */
  readNew(): Message[] {
    if (!existsSync(this.lines.path)) return [];
    // The first line is the prefix.
    const records = this.lines.read().filter(({ number }) => number > 1);
    return records.map(({ number, value }) => {
      const message = Message.safeParse(value);
      if (!message.success) throw this.lines.damage(number, 'the line is not a message');
      return message.data;
    });
  }
}
