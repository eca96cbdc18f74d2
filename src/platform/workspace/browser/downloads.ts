import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { BrowserContext, Download } from 'playwright-core';
import { isLoopback } from '../http/loopback';
import { within } from '../timeout';
import type { DownloadedFile } from '../web';
import { errorSummary } from './errors';

const DOWNLOAD_MS = 10_000;
/** A page can begin downloads without end. */
const MAX_DOWNLOADS = 5;
/** Far more is read than is shown, so that a key which begins in the shown part is whole when it is masked. */
const READ_BYTES = 16_000;

/** Watches a session's downloads, and keeps no file. The result takes those that began since its last call. */
export function watchDownloads(context: BrowserContext): () => Promise<DownloadedFile[]> {
  const begun: Promise<DownloadedFile>[] = [];
  context.on('page', (page) =>
    page.on('download', (download) => {
      if (begun.length < MAX_DOWNLOADS) begun.push(inspect(download));
      else void discard(download);
    }),
  );
  return () => Promise.all(begun.splice(0));
}

async function inspect(download: Download): Promise<DownloadedFile> {
  const name = download.suggestedFilename();
  try {
    const url = download.url();
    if (/^https?:/.test(url) && !isLoopback(url)) return { name, error: 'It is not on this machine.' };
    const path = await within(DOWNLOAD_MS, download.path());
    if (!path) return { name, error: `It had not ended after ${DOWNLOAD_MS / 1000} s.` };
    const { size } = await stat(path);
    return { name, size, text: textOf(await buffer(createReadStream(path, { end: READ_BYTES }))) };
  } catch (error) {
    return { name, error: errorSummary(error) };
  } finally {
    await discard(download);
  }
}

/** Returns undefined unless the bytes are the beginning of a text in UTF-8. */
function textOf(bytes: Buffer): string | undefined {
  // With `stream`, a character that the end cuts in two is left out instead of being replaced.
  const text = new TextDecoder().decode(bytes, { stream: true });
  return text.includes('\0') || text.includes('\ufffd') ? undefined : text;
}

/** This fails only if the download has failed or the browser has closed, and then no file is left. */
function discard(download: Download): Promise<void> {
  return download
    .cancel()
    .then(() => download.delete())
    .catch(() => undefined);
}
