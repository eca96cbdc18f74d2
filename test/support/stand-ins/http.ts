import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * What the stand-ins share: a server on loopback that records its requests. `answer` gives `{status, headers, body}`.
 * `once(match, fault)` answers the next matching request with `fault`; with 'cut' it acts and then drops the connection.
 */
export async function standIn(answer) {
  const [requests, faults] = [[], []];
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, `http://${headers.host}`);
    const request = { method, headers, url, line: `${method} ${url.pathname}`, body: await text(incoming) };
    requests.push(request);
    const index = faults.findIndex(({ match }) => match.test(request.line));
    const fault = index < 0 ? undefined : faults.splice(index, 1)[0].fault;
    const { status = 200, headers: sent, body = '' } = fault && fault !== 'cut' ? fault : answer(request);
    request.status = status;
    if (fault === 'cut') return incoming.socket.destroy();
    const isText = typeof body === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...sent });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    once: (match, fault) => void faults.push({ match, fault }),
    close: () => server.close().closeAllConnections(),
  };
}

export async function post(url, body, headers = {}) {
  const response = await fetch(url, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json', ...headers },
  });
  return { status: response.status, body: await response.json() };
}
