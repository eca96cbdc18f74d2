import type { Role } from '../../../core/conversation';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Session } from '../../../engine/session';
import { describeStyle } from '../model/commit-style';

const SUBJECTS_READ = 40;

/** Shows Development, once in a conversation, how the repository words its commits. */
export function commitStyleMessages({ provider }: Session, role: Role): PendingMessage[] {
  if (role !== 'development') return [];
  return [{ key: 'commit-style', text: async () => describeStyle(await provider.subjectsOf('HEAD', SUBJECTS_READ)) }];
}
