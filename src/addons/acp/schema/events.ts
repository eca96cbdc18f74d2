import * as z from 'zod';
import { event } from '../../../core/event';

const text = z.string();

export const OUTSIDE_EVENTS = [
  /** The conversation is a session of an outside agent. `program` is the name and version that the agent reports. */
  event('agent_joined', { conversation: text, agent: text, program: text.optional() }),
  /** The agent printed a line that is not an ACP message. Only the first such line of a session is recorded. */
  event('agent_line_skipped', { agent: text, line: text }),
] as const;
