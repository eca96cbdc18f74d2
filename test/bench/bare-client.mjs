// The least that a client can do: it calls the model, runs its tools, and keeps no record and no fence.
import { execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import OpenAI from 'openai';

const TOOLS = {
  read: ({ path }) => readFileSync(path, 'utf8'),
  write: ({ path, content }) => writeFileSync(path, content) ?? 'Written.',
  shell: ({ command }) => `Ran. ${execSync(command)}`,
  handoff: () => process.exit(0),
};
const tools = Object.keys(TOOLS).map((name) => ({
  type: 'function',
  function: { name, parameters: { type: 'object' } },
}));
const client = new OpenAI();
const messages = [{ role: 'user', content: 'Do the work.' }];
for (;;) {
  const { content, tool_calls } = await client.chat.completions
    .stream({ model: 'scripted', messages, tools })
    .finalMessage();
  messages.push({ role: 'assistant', content, tool_calls });
  for (const { id, function: call } of tool_calls)
    messages.push({ role: 'tool', tool_call_id: id, content: TOOLS[call.name](JSON.parse(call.arguments)) });
}
