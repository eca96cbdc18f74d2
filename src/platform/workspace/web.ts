// The requests and page visits that a workspace makes to servers on its machine, and their results.

export interface HttpRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
  timeoutSeconds: number;
}

export interface HttpResponse {
  status: number;
  /** Header names are in lower case. Repeated `set-cookie` values are joined by line breaks. */
  headers: Record<string, string>;
  /**
   * The body as text. A binary body is replaced by a description, and a truncated one ends with a line that says so.
   */
  body: string;
  /** The outline of a JSON body, such as `{ id: string, items: [{ qty: number }] }`. */
  shape?: string;
  seconds: number;
}

export interface Visit {
  /** Consecutive visits of one session share their tabs, cookies and storage. Another session starts with none. */
  session: string;
  /** The page to open first. Without it, the steps start on the page where the session's last visit ended. */
  url?: string;
  steps: BrowserStep[];
  /** The globs, as from `secretGlobs`, of the files that no step may upload. */
  secrets: string[];
  /** The hosts from which pages may load, besides loopback and those in `sandbox.yaml`. */
  hosts?: string[];
  /**
   * The time for opening the page and doing the steps. It excludes starting the browser and recording the final page.
   */
  timeoutSeconds: number;
}

export interface BrowserStep {
  action:
    'click' | 'fill' | 'select' | 'check' | 'press' | 'upload' | 'wait' | 'goto' | 'reload' | 'viewport' | 'evaluate';
  /**
   * An element as the page's structure shows it (`button "Add to cart"`), its visible text or label, or a CSS
   * selector. ` [2]` at the end takes the second of several. For `goto`, a URL, which may be relative.
   */
  target?: string;
  /**
   * The text to fill in, the option to select, the key to press, `false` to uncheck, the paths to upload (one on each
   * line), a size such as `375x667`, or the JavaScript to evaluate.
   */
  value?: string;
  /** The answer to a dialog that the step opens: `accept` (the default), `dismiss`, or the text for a prompt. */
  dialog?: string;
}

export interface TriedStep {
  text: string;
  result?: string;
  error?: string;
  change?: PageChange;
  downloads?: DownloadedFile[];
}

/** The lines that a step added to the page's structure and removed from it, each joined into one line. */
export interface PageChange {
  /** Lines that each took the place of the only line that began in the same way, which `removed` does not repeat. */
  replaced: string;
  added: string;
  removed: string;
}

/** `size` is in bytes. `text` is the file's beginning, if it is text. */
export type DownloadedFile = { name: string } & ({ size: number; text?: string } | { error: string });

export interface BrowserTrace {
  /** The steps that were tried. Only the last can have an error, and only `evaluate` has a result. */
  steps: TriedStep[];
  /** How many click, fill, select, check, press and upload steps succeeded on an element. */
  interactions: number;
  /** The page's structure, as an ARIA snapshot, once the visit's `url` has loaded, and after the last step. */
  before?: string;
  after: string;
  url: string;
  /** Console errors, uncaught errors, and failed or unanswered requests, since the session's last visit. */
  problems: string[];
  /** A PNG of the window at the end. */
  screenshot: Uint8Array;
  seconds: number;
}
