import type { BrowserTrace, Visit } from '../workspace';

/** What the process that drives the browser is sent. It answers once. */
export interface Order {
  program: string;
  visit: Visit;
}

/** Its texts are neither masked nor cut to their final length, since only the sender of the order knows the keys. */
export type Seen = Omit<BrowserTrace, 'seconds'>;

export type Answer = { seen: Seen } | { refusal: string };
