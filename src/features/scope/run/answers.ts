import { exactGlob } from '../../../core/scope';
import type { AnswerHandlers } from '../../../engine/answer-handler';
import { allow, revert } from './commands';

export const SCOPE_ANSWERS = {
  exception: {
    approve: (session, { paths }) => allow(session, paths.map(exactGlob)),
  },
  strays: {
    approve: (session, { paths }) => allow(session, paths.map(exactGlob)),
    reject(session, { paths }, { text }) {
      session.record({ type: 'message_sent', text });
      return revert(session, paths);
    },
  },
} satisfies AnswerHandlers;
