import { openReview } from '../../../core/calibration';
import { COMMAND } from '../../../core/editor-command-ids';
import type { RaisedFinding } from '../../../core/evidence';
import type { Choice, QuestionKinds } from '../../../core/question-kind';
import type { ReviewQuestion } from '../schema/questions';

const FINDING: RaisedFinding = {
  id: 'F1',
  by: 'inspection',
  source: 'S1',
  weight: 'doubt',
  state: 'sent',
  kind: 'defect',
  text: 'Say more.',
  evidence: [],
};

export const REVIEW_QUESTIONS = {
  review: {
    example: { slice: 'S1' },
    text: ({ slice }, t) => t('Slice {0} waits for your review. It sets the pattern for the rest.', slice),
    howToAnswer: ({ proof }) =>
      `${proof ? 'The first slice is not reviewed yet. ' : ''}Read it with \`longhaul diff\`. Answer with ` +
      '`longhaul approve`, `longhaul reject "what to change"`, or `longhaul reject --undo "why"` to have it done again.',
    waitEvents: { begin: 'review_requested', end: ['slice_reviewed'] },
    // With --provisional, the review stays open while the mission goes on.
    findOpen: openReview,
    allowsYes: () => true,
    chat: { needsDetails: true },
    terminalPrompt: ({ slice }) => `Approve ${slice}?`,
    choices: ({ slice }, mission, t) => {
      const run = (command: string): Choice['editor'] => ({ command, args: [{ mission: mission.id, slice }] });
      const isRevision = (mission.review.calibration?.slices.length ?? 0) > 1;
      return [
        { label: t('Review Slice'), icon: 'diff-multiple', editor: run(COMMAND.reviewSlice) },
        {
          label: t('Approve Slice'),
          icon: 'check',
          terminalLabel: 'yes',
          sends: { type: 'approve' },
          editor: run(COMMAND.approveSlice),
        },
        {
          label: t('Request Changes…'),
          icon: 'reply',
          terminalLabel: 'changes needed',
          sends: { type: 'reject' },
          editor: run(COMMAND.requestChanges),
        },
        {
          label: t('Reject Slice…'),
          icon: 'thumbsdown',
          terminalLabel: 'reject and rewind',
          sends: { type: 'reject', undo: true },
          editor: run(COMMAND.rejectSlice),
        },
        ...(isRevision
          ? [{ label: t('Review with All Revisions'), icon: 'unfold', editor: run(COMMAND.reviewWholeSlice) }]
          : []),
      ];
    },
  },

  reversal: {
    example: { earlier: FINDING, later: { ...FINDING, id: 'F2', text: 'Say less.' } },
    text: ({ earlier, later }, t) =>
      t('Acceptance has asked for two opposite changes. First: {0} Then: {1}', earlier.text, later.text),
    howToAnswer: () =>
      'Keep the later request with `longhaul approve`, or dismiss it with `longhaul reject "what you want"`.',
    waitEvents: { begin: 'reversal_found', end: ['reversal_ruled'] },
    findOpen: ({ question, proof, review: { reversals } }) =>
      reversals[0] && !proof && question?.kind !== 'reversal' ? { kind: 'reversal', ...reversals[0] } : undefined,
    terminalDetails: ({ earlier, later }) => `\nFirst: ${earlier.text}\nThen: ${later.text}`,
    terminalPrompt: () => 'Keep the later request?',
    choices: (_question, _mission, t) => [
      { label: t('Keep the Later Request'), icon: 'check', terminalLabel: 'yes', sends: { type: 'approve' } },
      {
        label: t('Dismiss It…'),
        icon: 'close',
        terminalLabel: 'no',
        sends: { type: 'reject' },
        input: { title: t('Reject'), prompt: t('What do you want?'), fallback: t('Keep to the first.') },
      },
    ],
    approve: () => ({ event: { type: 'reversal_ruled' }, reply: 'Kept the later request.' }),
  },
} satisfies QuestionKinds<ReviewQuestion>;
