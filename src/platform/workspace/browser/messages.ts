import type { BrowserTrace, Visit } from '../web';

export const NO_PAGE = 'No page is open. Give a url.';

/** A message to the driver process, which replies once to each. */
export interface DriverRequest {
  program: string;
  /** The port of the proxy for all but loopback. Without one, the network is open. */
  proxyPort?: number;
  visit: Visit;
  uploads: Uploads;
}

/** The files of each `upload` step, by the step's index. The driver reads no file itself. */
export type Uploads = Map<number, UploadedFile[]>;

export interface UploadedFile {
  name: string;
  bytes: Uint8Array;
}

/** A trace whose texts are not yet masked or truncated, because only the parent process knows the API keys. */
export type RawTrace = Omit<BrowserTrace, 'seconds'>;

/** After a refusal that `isFatal`, the browser is of no more use. */
export type DriverReply = { trace: RawTrace } | { refusal: string; isFatal: boolean };
