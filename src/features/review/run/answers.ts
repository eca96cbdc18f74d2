import { activeSlices } from '../../../core/mission';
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
      // If Development has met the later request already, that slice must be revised.
      const { mission } = session;
      const slice = activeSlices(mission).findLast(({ feature }) =>
        mission.fixes.get(feature)?.some(({ finding }) => finding === later.id),
      )?.id;
      session.record({ type: 'reversal_ruled', ruling: text });
      if (slice) await review(session, { slice, ruling: 'revise', text, comments: [], unattended: false });
      return { text: 'Dismissed the later request.' };
    },
  },
} satisfies AnswerHandlers;
