import type { BrowserTrace, Visit } from '../workspace';

/** The one message that the driver process receives. The driver replies once. */
export interface DriverRequest {
  program: string;
  visit: Visit;
}

/** A trace whose texts are not yet masked or truncated, because only the parent process knows the API keys. */
export type RawTrace = Omit<BrowserTrace, 'seconds'>;

export type DriverReply = { trace: RawTrace } | { refusal: string };
