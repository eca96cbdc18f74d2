// A real MCP server, on stdio when it is run and on loopback HTTP through `serveHttp`.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { appendFileSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { Server } = require('@modelcontextprotocol/sdk/server/index.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { CallToolRequestSchema, ListToolsRequestSchema } = require('@modelcontextprotocol/sdk/types.js');

const TOOLS = {
  'files.put': ({ path, text }) => (writeFileSync(path, text), 'Written.'),
  env: () => JSON.stringify(process.env),
  big: () => Array.from({ length: 20_000 }, (_, index) => `row ${index}`).join('\n'),
  echo: ({ text }) => text ?? Promise.reject(new Error('text is missing')),
  hang: () => new Promise(() => undefined),
  die: () => (console.error('out of cheese'), process.exit(1)),
};

function blockOf(text) {
  const [, mimeType, data] = /^data:(.+);base64,(.+)/.exec(text) ?? [];
  return data ? { type: 'image', mimeType, data } : { type: 'text', text };
}

function testServer() {
  const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: {} } });
  const text = { anyOf: [{ type: 'string' }, { type: 'null' }] };
  const inputSchema = { type: 'object', properties: { path: text, text }, additionalProperties: false };
  const tools = Object.keys(TOOLS).map((name) => ({ name, description: `Does ${name}.`, inputSchema }));
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
    params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: 'more' },
  );
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => ({
    content: [blockOf(await TOOLS[params.name](params.arguments))],
  }));
  return server;
}

exports.serveHttp = async (token) => {
  const { StreamableHTTPServerTransport } = require('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await testServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${http.address().port}/mcp`, close: () => http.close().closeAllConnections() };
};

if (require.main === module) {
  // Neither it nor its child ends when its input does.
  const child = spawn('sleep', ['600'], { stdio: 'ignore' });
  appendFileSync(process.argv[2], `${process.pid}\n${child.pid}\n`);
  console.log('A banner that is no message');
  void testServer().connect(new StdioServerTransport());
}
