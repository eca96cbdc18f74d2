import type { CommandOf } from '../../../app/commands';
import { openSlice } from '../../../core/mission';
import { outsideAgent } from '../../../core/models/role-models';
import type { Outcome } from '../../../core/owner-command';
import type { CommandHandlers } from '../../../engine/command-handlers';
import type { Session } from '../../../engine/session';
import { UserError } from '../../../lib/user-error';
import { refuseUnlessDeveloping } from '../../steering/model/refusals';
import type { CONTEXT_COMMANDS } from '../model/commands';

export const CONTEXT_HANDLERS: CommandHandlers<typeof CONTEXT_COMMANDS> = { compact, ask_questions: askQuestions };

function compact(session: Session, { now = false }: CommandOf<'compact'>): Outcome {
  session.record({ type: 'compaction_requested', now });
  const when = now || !openSlice(session.mission) ? "before Development's next step" : 'when this slice has ended';
  const agent = outsideAgent(session.mission);
  if (agent) return { text: `${agent.name} writes its notes and gets a new session ${when}.` };
  return { text: `The context is compacted ${when}, and the three questions are asked.` };
}

function askQuestions(session: Session): Outcome {
  refuseUnlessDeveloping(session.mission);
  const agent = outsideAgent(session.mission);
  if (agent)
    throw new UserError(
      `${agent.name} keeps its own context, so it is not asked the three questions. "longhaul restart" gives it a new session.`,
    );
  session.record({ type: 'questions_requested' });
  return { text: 'Development is asked the three questions before its next step.' };
}
