import { COMMAND } from '../../../core/editor-command-ids';
import { describeFailure } from '../../../core/evidence';
import type { Choice, QuestionKinds } from '../../../core/question-kind';
import { oneLine, someOf } from '../../../lib/text';
import type { ValidationQuestion } from '../schema/questions';

export const VALIDATION_QUESTIONS = {
  objections: {
    example: {
      failures: ['cart.js', 'tax.js'].map((subject, at) => ({
        item: at + 1,
        kind: 'leftover' as const,
        subject,
        text: 'A debugger statement is left',
        evidence: [],
        paths: [subject],
      })),
    },
    text: ({ failures }, t) =>
      t(
        'The mission cannot finish until you accept these or send them back. {0}.',
        someOf(failures.map(describeFailure), 10, '; ', t),
      ),
    howToAnswer: () =>
      'Accept them with `longhaul approve`, or send them back with `longhaul reject "why"`. ' +
      'Add `--item N` to answer only that one.',
    waitEvents: { begin: 'objections_raised', end: ['objections_answered'] },
    findOpen: ({ question, validation: { objections } }) =>
      objections?.isEarly && question?.kind !== 'objections'
        ? { seq: objections.seq, kind: 'objections', failures: objections.failures }
        : undefined,
    items: ({ failures }) =>
      failures.map((each) => ({
        number: each.item,
        text: describeFailure(each),
        reason: each.reason,
        diff: each.diff,
      })),
    warnings: ({ validation: { objections } }, t) =>
      [...new Set(objections?.failures.flatMap(({ reason }) => reason ?? []))]
        .slice(0, 3)
        .map((reason) => t('Development said: {0}', oneLine(reason, 300))),
    terminalPrompt: () => 'Accept these?',
    choices: ({ seq, failures }, { id }, t) => {
      const args = [{ mission: id, question: seq }];
      const show: Choice = {
        label: t('Show Changes'),
        icon: 'diff-multiple',
        editor: { command: COMMAND.showChangesInQuestion, args },
      };
      const choose: Choice = {
        label: t('Accept Some…'),
        icon: 'checklist',
        terminalLabel: 'some',
        sends: { type: 'reject' },
        editor: { command: COMMAND.acceptSome, args },
      };
      return [
        ...(failures.some(({ paths }) => paths?.length) ? [show] : []),
        { label: t('Accept'), icon: 'check', terminalLabel: 'yes', sends: { type: 'approve' } },
        {
          label: t('Send Back…'),
          icon: 'reply',
          terminalLabel: 'no',
          sends: { type: 'reject' },
          input: { title: t('Reject'), prompt: t('Why not?'), fallback: t('Fix them.') },
        },
        ...(failures.length > 1 ? [choose] : []),
      ];
    },
  },
} satisfies QuestionKinds<ValidationQuestion>;
