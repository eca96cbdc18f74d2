/** An event in plain words, for every screen and file. The text may hold a model's words, and is not escaped. */
export interface EventLine {
  who: string;
  text: string;
  tone: 'plain' | 'good' | 'bad' | 'asks';
  /** A stored command output that tells more. */
  evidence?: string;
}

export function line(who: string, text: string, tone: EventLine['tone'] = 'plain', evidence?: string): EventLine {
  return { who, text, tone, evidence };
}
