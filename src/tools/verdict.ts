import * as z from 'zod';
import { toolFor } from '../agent/tool';
import { Finding } from '../domain/evidence';
import { openValidation, sure } from '../domain/mission';
import { Refusal } from '../domain/refusal';
import { admitVerdict } from '../domain/verdict';
import type { Desk } from './desk';

const evidence = z.array(z.string()).default([]).describe('Ids of results from your own shell calls, such as E12');
const prose = z.string().max(4000);

export const verdict = toolFor<Desk>()({
  name: 'verdict',
  description: 'End the review. Give no findings when you found nothing wrong.',
  input: z.object({
    findings: z
      .array(
        z.object({
          kind: Finding.shape.kind,
          text: prose,
          path: z.string().optional(),
          line: z.coerce.number().optional(),
          evidence,
        }),
      )
      .max(50)
      .default([]),
    assertions: z
      .array(z.object({ id: z.string(), passed: z.boolean(), evidence, reason: prose.default('') }))
      .default([])
      .describe('One for each assertion that you were asked to judge'),
  }),
  run(claimed, desk) {
    const admitted = admitVerdict(desk.mission, sure(openValidation(desk.mission), 'open validation'), claimed);
    if ('lacks' in admitted) throw new Refusal(`The verdict is refused.\n${admitted.lacks.join('\n')}`);
    desk.record({ type: 'verdict_given', verdict: admitted.verdict });
    return { finished: 'Your verdict is recorded.' };
  },
});
