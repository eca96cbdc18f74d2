import { shopfrontScript } from '../../examples/shopfront-mission/script';

const PREFIX = 'longhaul_';
const INTERRUPTED = /The runner has interrupted your turn|Tool execution (aborted|was interrupted)/;
const RESULT = /<result of="\w+">\n([^]*?)\n<\/result>\s*/g;

/** The tools for which Development uses opencode's own, with the names of their arguments. */
const OWN_TOOLS = {
  read: ['read', { path: 'filePath' }],
  write: ['write', { path: 'filePath', content: 'content' }],
  edit: ['edit', { path: 'filePath', old: 'oldString', new: 'newString' }],
  shell: ['bash', { command: 'command' }],
};

const renamed = (args, names) => Object.fromEntries(names.map(([from, to]) => [to, args[from]]));

function toOpencode({ name, args }, offered) {
  const [tool, names] = OWN_TOOLS[name] ?? [];
  if (!offered.includes(tool)) return { name: PREFIX + name, args };
  return {
    name: tool,
    args: { ...renamed(args, Object.entries(names)), ...(name === 'shell' && { description: 'Run it' }) },
  };
}

function fromOpencode(call) {
  const own = Object.entries(OWN_TOOLS).find(([, [tool]]) => tool === call.name);
  if (!own) return { ...call, name: call.name.replace(PREFIX, '') };
  const [name, [, names]] = own;
  const back = Object.entries(names).map((pair) => pair.toReversed());
  return { ...call, name, args: renamed(call.args, back) };
}

/** Moves the results that came in a prompt back to their calls, where the example's script looks for them. */
function withResultsInPlace(messages) {
  const placed = [];
  for (const message of messages) {
    const results = message.role === 'user' ? [...message.text.matchAll(RESULT)].map(([, text]) => text) : [];
    const latest = placed.slice(placed.findLastIndex(({ calls }) => calls.length > 0));
    const waiting = latest.filter(({ role, text }) => role === 'tool' && INTERRUPTED.test(text));
    for (const [index, text] of results.entries()) if (waiting[index]) waiting[index].text = text;
    const text = results.length > 0 ? message.text.replace(RESULT, '') : message.text;
    if (text || message.role !== 'user') placed.push({ ...message, text, calls: message.calls.map(fromOpencode) });
  }
  return placed;
}

/** The example's script behind opencode. Development edits with opencode's tools, and all else is Longhaul's. */
export function opencodeScript(request) {
  const tools = request.tools.flatMap((name) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));
  const last = request.messages.at(-1);
  if (tools.length === 0) return { text: 'A title' };
  if (last.role === 'tool' && INTERRUPTED.test(last.text)) return { text: 'Waiting.' };
  if (tools.includes('ready')) return { calls: [{ name: `${PREFIX}ready`, args: {} }] };
  const { text, calls } = shopfrontScript({ ...request, tools, messages: withResultsInPlace(request.messages) });
  return { text, calls: calls?.map((call) => toOpencode(call, request.tools)) };
}
