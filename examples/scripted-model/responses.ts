import * as z from 'zod';
import { chatCompletions } from './chat-completions';
import { sealOf } from './checks';
import { type Completion, contentOf, fragments, namedEvents, type Transcript, type Turn, type Wire } from './wire';

export const responses: Wire = { ...chatCompletions, path: '/v1/responses', read, write };

const Part = z.union([
  z.looseObject({ text: z.string() }).transform(({ text }) => text),
  z
    .strictObject({ type: z.literal('input_image'), image_url: z.string(), detail: z.enum(['low', 'high', 'auto']) })
    .transform((part) => ({ url: part.image_url })),
]);
const Content = z.union([z.string(), z.array(Part)]).transform(contentOf);
const stored = { id: z.string().optional(), status: z.string().optional() };

const Item = z.union([
  z.strictObject({
    ...stored,
    type: z.literal('message').optional(),
    role: z.enum(['user', 'assistant']),
    content: Content,
    phase: z.enum(['commentary', 'final_answer']).optional(),
  }),
  z.strictObject({
    ...stored,
    type: z.literal('function_call'),
    call_id: z.string().min(1).max(64),
    name: z.string().regex(/^[\w-]{1,64}$/),
    arguments: z.string(),
  }),
  z.strictObject({ type: z.literal('function_call_output'), call_id: z.string(), output: Content }),
  z.strictObject({
    type: z.literal('reasoning'),
    id: z.string(),
    summary: z.array(z.unknown()),
    encrypted_content: z.string().optional(),
  }),
]);
type Item = z.infer<typeof Item>;

const Tool = z.strictObject({
  type: z.literal('function'),
  name: z.string().regex(/^[\w-]{1,64}$/),
  description: z.string(),
  parameters: z.looseObject({}),
  // A strict tool, which is the default, would have to require every argument.
  strict: z.literal(false),
});

const Body = z.strictObject({
  model: z.string(),
  instructions: z.string().optional(),
  input: z.array(Item).min(1),
  tools: z.array(Tool).optional(),
  stream: z.literal(true),
  store: z.literal(false),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  max_output_tokens: z.number().int().min(16).optional(),
  prompt_cache_key: z.string().max(64).optional(),
  reasoning: z.strictObject({ effort: z.string() }).optional(),
});

function read(body: unknown): Transcript {
  const parsed = Body.safeParse(body);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const { model, instructions, input, tools = [], include } = parsed.data;
  const turns: Turn[] = instructions ? [{ role: 'system', text: instructions, calls: [] }] : [];
  for (const [index, item] of input.entries()) {
    const problem = itemProblem(model, item, input.slice(0, index), input[index + 1]);
    if (problem) throw new Error(problem);
    addItem(turns, item);
  }
  return {
    model,
    tools: tools.map((tool) => ({ name: tool.name, definition: JSON.stringify(tool) })),
    turns,
    wantsUsage: true,
    wantsSeal: include?.length === 1,
  };
}

/** The ids of a reply's items all hold its number. */
function itemProblem(model: string, item: Item, before: Item[], next: Item | undefined): string | undefined {
  const idOf = (each: Item | undefined): string | undefined => (each && 'id' in each ? each.id : undefined);
  const id = idOf(item);
  if (!id) return undefined;
  const reply = id.split('_')[1];
  if (item.type !== 'reasoning') {
    const hasReasoning = before.some((each) => idOf(each) === `rs_${reply}`);
    return hasReasoning ? undefined : `Item '${id}' was provided without its required 'reasoning' item.`;
  }
  if (!item.encrypted_content) return `Item '${id}' not found. Items are not persisted when \`store\` is set to false.`;
  if (item.encrypted_content !== sealOf(model, id)) return 'invalid_encrypted_content: it could not be verified.';
  if (idOf(next)?.split('_')[1] === reply) return undefined;
  return `Item '${id}' of type 'reasoning' was provided without its required following item.`;
}

function addItem(turns: Turn[], item: Item): void {
  if (item.type === 'reasoning') return;
  if (item.type === 'function_call_output') {
    turns.push({ role: 'tool', ...item.output, calls: [], answers: item.call_id });
  } else if (item.type === 'function_call') {
    if (turns.at(-1)?.role !== 'assistant') turns.push({ role: 'assistant', text: '', calls: [] });
    turns.at(-1)?.calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
  } else turns.push({ role: item.role, ...item.content, calls: [] });
}

function write({ model, wantsSeal }: Transcript, { number, text, calls, finish, usage }: Completion): string {
  const reasoning = { type: 'reasoning', id: `rs_${number}`, summary: [] };
  const message = { type: 'message', id: `msg_${number}`, role: 'assistant', status: 'completed' };
  const content = [{ type: 'output_text', text, annotations: [] }];
  const phase = calls.length > 0 ? 'commentary' : 'final_answer';
  const items = [
    { item: reasoning, whole: wantsSeal ? { encrypted_content: sealOf(model, reasoning.id) } : {}, kind: '', text: '' },
    ...(text ? [{ item: { ...message, content: [] }, whole: { content, phase }, kind: 'output_text', text }] : []),
    ...calls.map((call, place) => ({
      item: { type: 'function_call', id: `fc_${number}_${place}`, call_id: call.id, name: call.name, arguments: '' },
      whole: { arguments: call.arguments, status: 'completed' },
      kind: 'function_call_arguments',
      text: call.arguments,
    })),
  ];
  const reason = { length: 'max_output_tokens', content_filter: 'content_filter' }[finish ?? ''];
  const status = reason ? 'incomplete' : 'completed';
  const response = {
    status,
    error: null,
    incomplete_details: reason ? { reason } : null,
    output: items.map(({ item, whole }) => ({ ...item, ...whole })),
    usage: usage && {
      input_tokens: usage.inputTokens,
      input_tokens_details: { cached_tokens: usage.cachedTokens },
      output_tokens: usage.outputTokens,
    },
  };
  return namedEvents([
    { type: 'response.created', response: { status: 'in_progress', error: null, output: [], usage: null } },
    ...items.flatMap(({ item, whole, kind, text }, output_index) => [
      { type: 'response.output_item.added', output_index, item },
      ...fragments(text).map((delta) => ({ type: `response.${kind}.delta`, output_index, delta })),
      { type: 'response.output_item.done', output_index, item: { ...item, ...whole } },
    ]),
    { type: `response.${status}`, response },
  ]);
}
