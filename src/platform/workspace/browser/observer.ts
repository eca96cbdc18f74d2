import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Request } from 'playwright-core';

const MAX_PROBLEMS = 20;
const QUIET_MS = 200;
/** A request that stays open longer than this is treated as a long poll, and is not waited for again. */
const SETTLE_MS = 3000;

/** Watches the tabs of a visit for what goes wrong, and for requests that are still open. */
export class Observer {
  private readonly found = new Set<string>();
  private readonly open = new Set<Request>();
  private lastActivity = 0;

  constructor(context: BrowserContext) {
    context.on('console', (message) => {
      // The browser's console message for a failed request omits the URL, so the handlers below report those.
      if (message.type() !== 'error' || message.text().startsWith('Failed to load resource')) return;
      this.note(`Console error: ${message.text()}`);
    });
    context.on('weberror', (thrown) => this.note(`Uncaught error: ${thrown.error().message}`));
    context.on('request', (request) => this.track(request, request.resourceType() !== 'eventsource'));
    context.on('requestfinished', (request) => this.track(request, false));
    context.on('requestfailed', (request) => {
      this.track(request, false);
      const reason = request.failure()?.errorText;
      if (reason !== 'net::ERR_ABORTED') this.noteFailed(request, `failed: ${reason}`);
    });
    context.on('response', (response) => {
      if (response.status() >= 400) this.noteFailed(response.request(), `answered ${response.status()}`);
    });
  }

  problems(): string[] {
    return [...this.found];
  }

  /** Waits until the page's requests have finished and it has had a moment to render, for at most `SETTLE_MS`. */
  async waitUntilIdle(): Promise<void> {
    const deadline = performance.now() + SETTLE_MS;
    do await sleep(QUIET_MS);
    while (performance.now() < deadline && (this.open.size > 0 || performance.now() - this.lastActivity < QUIET_MS));
    this.open.clear();
  }

  private track(request: Request, isOpen: boolean): void {
    if (isOpen) this.open.add(request);
    else this.open.delete(request);
    this.lastActivity = performance.now();
  }

  private noteFailed(request: Request, outcome: string): void {
    if (!request.url().endsWith('/favicon.ico')) this.note(`${request.method()} ${request.url()} ${outcome}`);
  }

  private note(problem: string): void {
    if (!this.found.has(problem))
      this.found.add(this.found.size < MAX_PROBLEMS ? problem : 'More problems are left out.');
  }
}
