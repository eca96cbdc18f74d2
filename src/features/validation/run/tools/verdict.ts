import * as z from 'zod';
import { Finding, type Verdict } from '../../../../core/evidence';
import { specOf, type Tool, toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { UserError } from '../../../../lib/user-error';

export interface VerdictContext extends ToolContext {
  /** Throws a `UserError` if the verdict lacks evidence. */
  giveVerdict(verdict: Verdict): void;
}

const evidence = z.array(z.string()).default([]).describe('Ids of results from your own calls, such as E12');
const prose = z.string().max(4000);

const FINDING = z.object({
  kind: Finding.shape.kind,
  text: prose.describe('In words for a maintainer who knows only the code and the goal'),
  path: z.string().optional(),
  line: z.coerce.number().optional(),
  evidence,
  backlog: z.boolean().optional().describe('It lies outside the contract'),
  reverses: z.string().optional().describe('The id of an earlier demand that this contradicts'),
});

const ASSERTIONS = z
  .array(z.object({ id: z.string(), passed: z.boolean(), evidence, reason: prose.default('') }))
  .default([])
  .describe('One for each assertion that you were asked to judge');

export const verdict = toolFor<VerdictContext>()({
  name: 'verdict',
  description: 'End the review. Give no findings when you found nothing wrong.',
  input: z.looseObject({
    findings: z.array(FINDING).max(50).default([]),
    assertions: ASSERTIONS,
    cleared: z.array(z.string()).default([]).describe('Ids of open doubts that do not stand'),
  }),
  async run({ findings: found, assertions, cleared, ...unknown }, context) {
    // Findings sent under a wrong argument name must not be taken for a review that found nothing.
    const isFindings = (value: unknown): boolean => Array.isArray(value) && typeof value[0] === 'object';
    const name = Object.keys(unknown).find((each) => assertions.length === 0 || isFindings(unknown[each]));
    if (name !== undefined && found.length === 0) {
      throw new UserError(
        `verdict has no argument "${name}". List what is wrong under "findings". If nothing is, send {"findings": []}.`,
      );
    }
    const truePath = async (path: string | undefined): Promise<string | undefined> =>
      (path && (await context.workspace.resolve(path.replace(/:\d+$/, '')).catch(() => path))) || undefined;
    const findings = await Promise.all(found.map(async (each) => ({ ...each, path: await truePath(each.path) })));
    context.giveVerdict({ findings, assertions, cleared });
    return { finished: 'Your verdict is recorded.' };
  },
});

/** A slice's reviewer can run nothing, so it is offered no evidence, assertions or doubts to clear. */
export const sliceVerdict = offering({
  findings: z.array(FINDING.omit({ evidence: true, reverses: true })).optional(),
});

/** The behaviour validator is shown no earlier demands or doubts. */
export const trialVerdict = offering({
  findings: z.array(FINDING.omit({ reverses: true })).optional(),
  assertions: ASSERTIONS,
});

function offering(fields: z.ZodRawShape): Tool<VerdictContext> {
  return { ...verdict, parameters: specOf({ ...verdict, input: z.object(fields) }).parameters };
}
