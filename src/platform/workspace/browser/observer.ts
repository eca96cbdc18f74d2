import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Request } from 'playwright-core';

const MAX_PROBLEMS = 20;
const POLL_MS = 50;
const ENDLESS = ['eventsource', 'media'];
/** A page that keeps sending requests is never quiet, so quiet is waited for only this long. */
const BUSY_MS = 3000;

/** Watches the tabs of a session for what goes wrong, and for requests that are still open. */
export class Observer {
  private readonly found = new Set<string>();
  /** The time at which each open request began. */
  private readonly open = new Map<Request, number>();
  /** The paths of requests that outlasted a visit. They may be long polls, so they are not waited for again. */
  private readonly slow = new Set<string>();
  private lastActivity = 0;

  constructor(context: BrowserContext) {
    context.on('console', (message) => {
      // The browser's console message for a failed request omits the URL, so the handlers below report those.
      if (message.type() !== 'error' || message.text().startsWith('Failed to load resource')) return;
      this.note(`Console error: ${message.text()}`);
    });
    context.on('weberror', (thrown) => this.note(`Uncaught error: ${thrown.error().message}`));
    context.on('request', (request) => this.track(request, !ENDLESS.includes(request.resourceType())));
    // The requests of a page that was left or closed may never be reported as ended.
    context.on('page', (page) => {
      page.on('close', () => this.open.clear());
      page.on('response', (response) => {
        if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) this.open.clear();
      });
    });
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

  get hasProblems(): boolean {
    return this.found.size > 0;
  }

  /** Returns the problems since the last call, and the requests that are still open. */
  takeProblems(): string[] {
    for (const [request, began] of this.open) {
      const seconds = Math.floor((performance.now() - began) / 1000);
      if (seconds * 1000 < BUSY_MS) continue;
      this.noteFailed(request, `is still open after ${seconds} s`);
      this.slow.add(pathOf(request));
    }
    const problems = [...this.found];
    this.found.clear();
    return problems;
  }

  /** Waits until no request is open and none has begun or ended for `quietMs`, but at most for `longestMs`. */
  async waitUntilIdle({ quietMs, longestMs }: { quietMs: number; longestMs: number }): Promise<void> {
    const start = performance.now();
    let lastAwaited = start;
    for (let now = start; now - start < longestMs; now = performance.now()) {
      const awaited = [...this.open].filter(
        ([request, began]) => now - began < longestMs && !this.slow.has(pathOf(request)),
      );
      if (awaited.length > 0) lastAwaited = now;
      if (now - Math.max(lastAwaited, Math.min(this.lastActivity, start + BUSY_MS)) >= quietMs) return;
      await sleep(POLL_MS);
    }
  }

  private track(request: Request, isOpen: boolean): void {
    if (isOpen) this.open.set(request, performance.now());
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

function pathOf(request: Request): string {
  return request.url().replace(/\?.*/, '');
}
