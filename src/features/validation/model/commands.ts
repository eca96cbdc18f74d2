import * as z from 'zod';
import { ownerCommand } from '../../../core/command-declaration';
import { AssertionArgument, assertionPrompt } from './assertion-prompt';

export const VALIDATION_COMMANDS = [
  ownerCommand(
    'waive',
    {
      assertion: z.string(),
      reason: z.string(),
      /** The assertion as the owner saw it, as JSON. The command is refused if it has been amended since. */
      shown: z.string().optional(),
    },
    {
      needsWorkLeft: true,
      cli: {
        usage: 'waive <assertion> <reason>',
        description: 'let the mission finish without proving an assertion',
        group: 'Scope and proof',
        examples: ['VAL-CART-004 "The payment sandbox is down"'],
      },
      palette: {
        id: 'waiveAssertion',
        title: 'Waive Assertion…',
        ask: {
          assertion: ({ mission, t, given }) => assertionPrompt(mission, given, t('Waive an Assertion'), t),
          shown: ({ mission, args }) => ({
            value: JSON.stringify(mission.plan.contract.assertions.find(({ id }) => id === args.assertion)),
          }),
          reason: ({ mission, t, given, args: { assertion = '' } }) => ({
            title: t('Waive {0}', assertion),
            prompt: t('The mission can then finish without proving it. The report gives your reason.'),
            placeHolder: t('Why?'),
            given: AssertionArgument.parse(given).reason,
            draft: `waive ${mission.id} ${assertion}`,
          }),
        },
      },
    },
  ),

  ownerCommand(
    'exclude',
    { tests: z.array(z.string()).min(1) },
    {
      needsWorkLeft: true,
      cli: {
        usage: 'exclude <test...>',
        description: 'let checks ignore a test that already failed before the mission',
        group: 'Scope and proof',
        examples: ['"rounds a half up"'],
        operands: { test: 'tests' },
      },
    },
  ),
];
