import * as z from 'zod';
import { Role } from '../../../core/conversation';
import { event } from '../../../core/event';

const text = z.string();

export const OUTSIDE_EVENTS = [
  /** An outside agent takes the conversation up in a new session. `program` is the name and version that the agent reports. */
  event('agent_joined', { conversation: text, role: Role.optional(), agent: text, program: text.optional() }),
  /** The agent printed a line that is not an ACP message. Only the first such line of a session is recorded. */
  event('agent_line_skipped', { agent: text, line: text }),
] as const;
