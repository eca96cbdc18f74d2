import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Sends events in pieces that end inside JSON, between an event's two line breaks and inside a character. */
export async function streamAwkwardly(response: ServerResponse, events: string): Promise<void> {
  const bytes = Buffer.from(events);
  const insideCharacter = bytes.findIndex((byte) => byte >= 0xc0) + 1;
  const cuts = [bytes.indexOf('\n\n') + 1, bytes.length >> 1, insideCharacter].sort((a, b) => a - b);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  let sent = 0;
  for (const cut of cuts) {
    if (cut === sent) continue;
    response.write(bytes.subarray(sent, cut));
    sent = cut;
    await nextTurn();
  }
  response.end(bytes.subarray(sent));
}
