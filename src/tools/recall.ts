import * as z from 'zod';
import { toolFor } from '../agent/tool';
import { describeEnding } from '../domain/evidence';
import type { Slice } from '../domain/mission';
import { Refusal } from '../domain/refusal';
import type { Desk } from './desk';
import { page } from './page';

export const recall = toolFor<Desk>()({
  name: 'recall',
  description: "Get a stored record by its id: a command's whole output (E12) or a finished slice of work (S3).",
  input: z.object({ id: z.string(), offset: z.coerce.number().int().min(0).optional().describe('First line, from 1') }),
  subject: ({ id }) => id,
  run(input, desk) {
    const lines = recorded(desk, /\b[ES]\d+\b/.exec(input.id.toUpperCase())?.[0] ?? input.id).split('\n');
    const offset = input.offset || 1;
    return page(lines.slice(offset - 1), offset, lines.length, desk.resultLimit);
  },
});

function recorded(desk: Desk, id: string): string {
  const { evidence, slices } = desk.mission;
  const command = evidence.get(id);
  if (command) return `$ ${command.command}\nIt ${describeEnding(command)}.\n${desk.outputOf(id).trimEnd()}`;
  const slice = slices.find((each) => each.id === id);
  if (slice) return describeSlice(slice);
  throw new Refusal(
    `Nothing is stored as "${id}". There are ${evidence.size} results (E) and ${slices.length} slices (S).`,
  );
}

function describeSlice({ id, feature, handoff, commands, undone }: Slice): string {
  return [
    `${id} of ${feature}: ${handoff ? `${handoff.outcome}. Development said: ${handoff.summary}` : 'under way.'}`,
    ...(undone ? ['The owner has undone it.'] : []),
    ...(handoff?.changes ?? []).map(({ kind, path }) => `${kind} ${path}`),
    ...commands.map((command) => `${command.id}: ${command.command} ${describeEnding(command)}`),
  ].join('\n');
}
