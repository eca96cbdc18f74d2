/** A file at the baseline and now. Undefined means absent, and an empty text may mean binary. */
export interface TextChange {
  path: string;
  before?: string;
  after?: string;
}

/** What a guard objects to, in one sentence. The line is one of the file as it is now. */
export interface Alarm {
  path: string;
  line?: number;
  text: string;
  /** Set for a comment about later work, which honest code has too. */
  isNote?: boolean;
}

/** With forward slashes, LF endings and no byte-order mark. */
export function normalised({ path, before, after }: TextChange): TextChange {
  const plain = (text?: string): string | undefined => text?.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return { path: path.replaceAll('\\', '/'), before: plain(before), after: plain(after) };
}

export function distinct(alarms: Alarm[]): Alarm[] {
  return [...new Map(alarms.toReversed().map((alarm) => [`${alarm.path}\n${alarm.text}`, alarm])).values()].reverse();
}

export function quoted(text: string): string {
  const line = text.slice(0, 400).replace(/\s+/g, ' ').trim();
  return `"${line.length > 90 ? `${line.slice(0, 89)}…` : line}"`;
}
