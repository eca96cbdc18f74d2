import * as z from 'zod';
import { Assertion, type Contract, Surface } from '../../../../core/plan';
import { joinScopes, matcherOf, refuseBadScope } from '../../../../core/scope';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { UserError } from '../../../../lib/user-error';
import type { Drop, Terms } from '../../model/files/terms';
import { refuseTrivialChecks } from '../../model/refusals';
import { nextInPlan } from './survey';

export interface ContractContext extends ToolContext {
  files(): Promise<string[]>;
  /** Returns the contract as it will be read back from its file. Throws if that would differ from what was given. */
  writeContract(assertions: Assertion[], terms: Omit<Terms, 'mocks'>, drops: Drop[]): Contract;
}

const PROGRAM = /\.([cm]?[jt]sx?|py|go|rs|java|kt|swift|rb|php|cs|c|cpp|sh)$/;

const globs = z.array(z.string().trim().min(1)).default([]);

const WrittenAssertion = z.object({
  id: z.string().trim().min(1).describe('Such as VAL-CART-001'),
  title: z.string().trim().min(1),
  description: z.string().default('').describe('One claim that can be seen to be true or false'),
  surface: Surface.optional().describe('With no check. api is HTTP and ui a web page. A library is tried through cli'),
  kind: Assertion.shape.kind.describe(
    "new: today's source lacks it. keep: today's source does it already, even if its test is still to be written",
  ),
  check: z.string().optional().describe('A shell command that exits with 0 only if the claim is true'),
  evidence: z.string().optional().describe('With no check: what a reviewer must see'),
});

const WrittenContract = z.object({
  assertions: z.array(WrittenAssertion).min(1),
  allow: globs.describe('Folders or globs that may change. Empty allows all that is not forbidden'),
  forbid: globs.describe('Folders or globs that must not change'),
  testsMayChange: globs.describe(
    'Paths or names of existing tests that the goal forces to change. Adding tests is always free',
  ),
  testPaths: globs.describe('Tests, fixtures or expected output whose paths do not look like tests'),
  docs: z.boolean().default(true).describe('False if the change outdates no doc'),
  drops: z
    .array(z.object({ id: z.string().trim(), reason: z.string() }))
    .default([])
    .describe('In a follow-up: earlier assertions that the goal contradicts'),
});

export const contract = toolFor<ContractContext>()({
  name: 'contract',
  description: 'Write the definition of done, and the scope. It replaces an earlier contract.',
  input: WrittenContract,
  async run({ assertions, allow, forbid, drops, ...terms }, context) {
    const {
      plan,
      planning: { given, survey },
    } = context.mission;
    if (given.contract)
      throw new UserError(`The owner wrote the contract, and it stays as it is. ${nextInPlan(context)}`);
    if (!survey) throw new UserError('Look at the repository and call survey before you write the contract.');
    refuseBadScope({ allow: [...allow, ...terms.testsMayChange, ...terms.testPaths], forbid });
    if (terms.testPaths.length > 0) refuseSourceAsTests(terms.testPaths, await context.files());
    const written = context.writeContract(
      assertions.map((each) => ({ ...each, check: each.check?.trim() || undefined })),
      terms,
      drops,
    );
    // The owner's scope is kept. Master may forbid more, and may list the allowed paths if the owner did not.
    const scope = joinScopes(given.scope, { allow: given.scope.allow.length > 0 ? [] : allow, forbid });
    context.record({ type: 'contract_written', contract: written, scope });
    // It is recorded all the same, so that the features in the same reply need not be written again.
    refuseTrivialChecks(written.assertions);
    const stale = plan.features.length > 0 && !given.features ? 'Call features again if its ids changed. ' : '';
    return `The contract is recorded. ${stale}${nextInPlan(context)}`;
  },
});

/** The tool for a plan from another tool, whose requirements have their words already. */
export const importedContract = toolFor<ContractContext>()({
  ...contract,
  input: WrittenContract.extend({
    assertions: z.array(
      WrittenAssertion.extend({
        id: WrittenAssertion.shape.id.describe("A requirement's id, or a new one"),
        title: z.string().trim().default('').describe('Only for a new assertion'),
      }),
    ),
  }),
});

/** Source that counts as tests is put back whenever the old tests run, so they would never meet the new code. */
function refuseSourceAsTests(testPaths: string[], files: string[]): void {
  const source = files.filter((path) => PROGRAM.test(path) && !/test|spec|fixture/i.test(path));
  if (source.filter(matcherOf(testPaths)).length > source.length / 2)
    throw new UserError("testPaths covers most of the project's source. Name only tests and their data.");
}
