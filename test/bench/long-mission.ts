import { join } from 'node:path';
import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { answersIn, threeLines, upkeepOf } from '../../examples/scripted-model/upkeep';
import { environmentFor, eventsIn, longhaul } from '../support/cli';
import { scratchFolder, scratchRepository } from '../support/scratch';

const SLICES_A_MILESTONE = 34;

/**
 * Runs a mission of many slices on the scripted model, and counts its requests as the model received them. A slice is
 * `reads` reads of `readTokens` tokens each, a write and a handoff. `onStep` hears of each of Development's steps.
 */
export async function longMission({ slices, window, reads, readTokens, flags = [], onStep = undefined }) {
  const ids = Array.from({ length: slices }, (_, index) => index + 1);
  const proven = ids.filter((id) => id % SLICES_A_MILESTONE === 0 || id === slices);
  const plan = scratchFolder({
    'contract.md': proven
      .map((id) => `### VAL-${id}: Part ${id} is written\nCheck: \`test -f out/${id}.txt\`\n`)
      .join('\n'),
    'features.json': ids.map((id) => ({
      id: `part-${id}`,
      milestone: `m${Math.ceil(id / SLICES_A_MILESTONE)}`,
      description: `Write out/${id}.txt from the sources.`,
      fulfills: proven.includes(id) ? [`VAL-${id}`] : [],
    })),
  });
  const source = (number) => `Line of source ${number}, forty bytes long.\n`.repeat(readTokens / 10);
  const root = scratchRepository(Object.fromEntries(Array.from({ length: reads }, (_, n) => [`${n}.txt`, source(n)])));
  const meter = newMeter();
  const model = await startScriptedModel(
    (request) => {
      // Thousands of requests would not fit in memory.
      model.requests.length = 0;
      const at = performance.now();
      const bytes = meter.take(request);
      if (!request.tools.includes('handoff')) return call('verdict', {});
      const reply = develop(request, reads);
      onStep?.({ at, bytes, tool: reply.calls?.[0].name }, running.child.pid);
      return reply;
    },
    { windowTokens: window },
  );
  const files = ['--contract', join(plan, 'contract.md'), '--features', join(plan, 'features.json')];
  const args = ['run', 'Write every part.', ...files, '--yes', '--context-window', String(window), ...flags];
  const running = longhaul(root, args, environmentFor(model));
  const { code, output } = await running.finally(() => model.close());
  const events = await eventsIn(root);
  const count = (type) => events.filter((event) => event.type === type).length;
  const inputs = events.flatMap(({ type, usage }) => (type === 'model_replied' ? usage.inputTokens : []));
  return {
    ...meter.counts,
    code,
    output,
    refused: model.refusals.length,
    slices: count('slice_finished'),
    compactions: count('context_compacted'),
    rungs: count('recovery_started'),
    inputTokens: inputs.reduce((sum, tokens) => sum + tokens),
    largest: Math.max(...inputs),
  };
}

function develop(request, reads) {
  const { messages } = request;
  const upkeep = upkeepOf(request);
  if (upkeep === 'questions') return threeLines(answersIn(request));
  const start = messages.findLastIndex(({ text }) => /^# Assignment/m.test(text));
  const id = /^# Assignment: part-(\d+)/m.exec(messages[start].text)[1];
  if (upkeep && messages.at(-1).role === 'tool') return { text: `All is done up to part-${id}.` };
  if (upkeep) return call('note', { kind: 'fact', text: `The checksum of part ${id} is ${id * 7919}.` });
  const step = messages.slice(start).filter(({ role }) => role === 'assistant').length;
  if (step < reads) return call('read', { path: `${step}.txt` });
  return step === reads
    ? call('write', { path: `out/${id}.txt`, content: `${id}\n` })
    : call('handoff', { summary: 'Written.' });
}

/** `repeatedBytes` begin the same role's previous request too. `breaks` are Development's that do not extend it. */
function newMeter() {
  const counts = { requests: 0, bytes: 0, repeatedBytes: 0, breaks: 0 };
  const previous = new Map();
  const take = ({ body, system, tools }) => {
    const parts = [body.tools, ...body.messages].map((part) => JSON.stringify(part));
    const earlier = previous.get(system) ?? [];
    const differs = earlier.findIndex((part, index) => part !== parts[index]);
    const size = (some) => some.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
    counts.requests++;
    counts.bytes += size(parts);
    counts.repeatedBytes += size(differs < 0 ? earlier : earlier.slice(0, differs));
    if (differs >= 0 && tools.includes('handoff')) counts.breaks++;
    previous.set(system, parts);
    return size(parts);
  };
  return { counts, take };
}

export const SMALL_WINDOW = { slices: 170, window: 32_000, reads: 2, readTokens: 500 };
export const LARGE_WINDOW = { slices: 170, window: 200_000, reads: 6, readTokens: 1300 };
/** Leaves only the emergency compaction, which comes at 85% of the window, and so is cheaper than one at 95%. */
export const LATE = ['--compact-share', '0.95', '--compact-tokens', '190000'];
