import * as z from 'zod';
import { type AskContext, ownerCommand, type TextPrompt, WHEN } from '../../../core/command-declaration';
import { Role } from '../../../core/conversation';
import { refuseUnlessDeveloping } from '../../steering/model/refusals';
import { RecoveryAction } from '../schema/patrol/events';

export const SUPERVISION_COMMANDS = [
  // Takes a recovery action now, without waiting for a stall.
  ownerCommand(
    'recover',
    {
      rung: RecoveryAction.extract(['restart', 'advisor', 'committee', 'reassign']),
      /** The owner's question to an advisor or a committee. */
      text: z.string().optional(),
      /** For a reassignment: the role, and the model that takes it over. */
      role: Role.optional(),
      model: z.string().optional(),
    },
    {
      needsWorkLeft: true,
      cli: [
        {
          usage: 'advisor [question]',
          description: 'get Development a second opinion',
          group: 'When it struggles',
          examples: ['"Why does the refund test hang?"'],
          operands: { question: 'text' },
          fixed: { rung: 'advisor' },
        },
        {
          usage: 'committee [question]',
          description: 'get Development three independent analyses, merged',
          group: 'When it struggles',
          operands: { question: 'text' },
          fixed: { rung: 'committee' },
        },
        {
          usage: 'reassign [model]',
          description: 'hand a role to another model of the same endpoint',
          group: 'When it struggles',
          examples: ['--role acceptance'],
          options: { role: 'by default development' },
          fixed: { rung: 'reassign' },
        },
      ],
      palette: [
        {
          id: 'askAdvisor',
          title: 'Ask an Advisor',
          when: WHEN.hasWorkLeft,
          check: refuseUnlessDeveloping,
          fixed: { rung: 'advisor' },
          awaits: 'advice',
          ask: {
            text: ({ t, ...context }) => ({
              title: t('Ask an Advisor'),
              prompt: t('One second opinion, for Development and for you.'),
              ...questionBox({ t, ...context }),
            }),
          },
        },
        {
          id: 'callCommittee',
          title: 'Call a Committee',
          when: WHEN.hasWorkLeft,
          check: refuseUnlessDeveloping,
          fixed: { rung: 'committee' },
          awaits: 'advice',
          ask: {
            text: ({ t, ...context }) => ({
              title: t('Call a Committee'),
              prompt: t('Three independent analyses, merged, for Development and for you.'),
              ...questionBox({ t, ...context }),
            }),
          },
        },
      ],
    },
  ),
];

/** The advisor and the committee share one draft, so a question typed for one is offered for the other. */
function questionBox({ mission, t, given }: AskContext<unknown>): Omit<TextPrompt, 'title' | 'prompt'> {
  return {
    placeHolder: t('Your question, or nothing for advice on the present work'),
    fallback: '',
    given: typeof given === 'string' ? given : undefined,
    draft: `advice ${mission.id}`,
  };
}
