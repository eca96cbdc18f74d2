import type { AnswerHandlers } from '../../../engine/answer-handler';
import { review } from './review';

export const REVIEW_ANSWERS = {
  review: {
    approve: (session, { slice }, { unattended }) =>
      review(session, { slice, ruling: 'approve', text: '', comments: [], unattended }),
    reject: (session, { slice }, { text, undo }) =>
      review(session, { slice, ruling: undo ? 'reject' : 'revise', text, comments: [], unattended: false }),
  },
  reversal: {
    async reject(session, { later }, { text }) {
      // If Development was already sent the later request, its work on that must be revised.
      const wasSent = later.state === 'sent';
      session.record({ type: 'reversal_ruled', ruling: text });
      if (wasSent) await review(session, { ruling: 'revise', text, comments: [], unattended: false });
      return { text: 'Dismissed the later request.' };
    },
  },
} satisfies AnswerHandlers;
