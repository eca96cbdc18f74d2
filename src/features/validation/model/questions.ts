import { describeFailure } from '../../../core/evidence';
import type { QuestionKinds } from '../../../core/question-kind';
import { someOf } from '../../../lib/text';
import type { ValidationQuestion } from '../schema/questions';

export const VALIDATION_QUESTIONS = {
  objections: {
    example: {
      failures: [{ kind: 'leftover', subject: 'cart.js', text: 'A debugger statement is left', evidence: [] }],
    },
    text: ({ failures }, t) =>
      t(
        'Development has not fixed these guard failures, and only you can accept them. {0}.',
        someOf(failures.map(describeFailure), 10, '; ', t),
      ),
    howToAnswer: () =>
      'Read the changes with `longhaul diff`. Accept them with `longhaul approve`, or send them back with ' +
      '`longhaul reject "why"`.',
    waitEvents: { begin: 'objections_raised', end: ['objections_answered'] },
    terminalDetails: ({ failures }, { slices }) =>
      `\n${failures.map(describeFailure).join('\n')}\n\nDevelopment said: ${slices.at(-1)?.handoff?.summary}`,
    terminalPrompt: () => 'Accept these?',
    choices: (_question, _mission, t) => [
      { label: t('Show Problems'), icon: 'warning', editor: { command: 'workbench.actions.view.problems' } },
      { label: t('Accept'), icon: 'check', terminalLabel: 'yes', sends: { type: 'approve' } },
      {
        label: t('Send Back…'),
        icon: 'reply',
        terminalLabel: 'no',
        sends: { type: 'reject' },
        input: { title: t('Reject'), prompt: t('Why not?'), fallback: t('Fix them.') },
      },
    ],
    approve: () => ({ event: { type: 'objections_answered' }, reply: 'Accepted. The report says so.' }),
    reject: (_question, { text }) => ({
      event: { type: 'objections_answered', refusal: text },
      reply: 'The failures go back to Development, with your reason.',
    }),
  },
} satisfies QuestionKinds<ValidationQuestion>;
