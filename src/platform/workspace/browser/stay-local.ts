import type { Browser } from 'playwright-core';
import { isLoopback } from '../http/loopback';

/**
 * Cancels any navigation of a tab to another machine before a request is sent. It uses the DevTools protocol because
 * Playwright's routes miss the later hops of a redirect. Frames, scripts and styles may load from the allowed hosts.
 */
export async function stayLocal(browser: Browser, onStopped: (url: string) => void): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  const isTab = async (frameId: string): Promise<boolean> => {
    const { targetInfos } = await session.send('Target.getTargets');
    return targetInfos.some(({ type, targetId }) => type === 'page' && targetId === frameId);
  };
  const decide = async (requestId: string, url: string, frameId: string): Promise<unknown> => {
    if (isLoopback(url) || !(await isTab(frameId))) return session.send('Fetch.continueRequest', { requestId });
    onStopped(url);
    return session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  };
  session.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
    // The page may have cancelled the request by now.
    decide(requestId, request.url, frameId).catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
}
