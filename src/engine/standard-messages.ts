import { threadMessages } from '../addons/threads/run/arrivals';
import type { Role } from '../core/conversation';
import { projectNotes } from '../features/notes/run/project-notes';
import { describeRecovery } from '../features/supervision/run/recovery-brief';
import type { PendingMessage } from './agent/loop';
import { instructionMessages } from './instructions';
import { background, projectBackground } from './prompt-text';
import type { StepContext } from './step-context';

/** How many of the rungs taken a new conversation is told of. */
const TOLD_RECOVERIES = 5;

/** What every conversation but a helper's is told: the goal, the project, the owner's words and outside events. */
export function standardMessages({ session }: StepContext, role: Role = 'development'): PendingMessage[] {
  const { mission, home } = session;
  return [
    { key: 'background', text: () => background(mission) },
    { key: 'project', text: async () => projectBackground(mission, await projectNotes(home)) },
    ...instructionMessages(mission),
    ...threadMessages(session, role),
  ];
}

export function recoveryMessages({ session: { mission } }: StepContext, role: Role): PendingMessage[] {
  const taken = mission.patrol.recoveries.filter((each) => each.role === role && each !== mission.patrol.recovering);
  return taken
    .slice(-TOLD_RECOVERIES)
    .map((each) => ({ key: `rung:${each.seq}`, text: () => describeRecovery(mission, each) }));
}
