import type { BrowserTrace, Visit } from '../workspace';

/** The one message that the driver process receives. The driver replies once. */
export interface Order {
  program: string;
  visit: Visit;
}

/** A trace whose texts are not yet masked or truncated, because only the parent process knows the API keys. */
export type Seen = Omit<BrowserTrace, 'seconds'>;

export type Answer = { seen: Seen } | { refusal: string };
