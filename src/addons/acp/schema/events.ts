import * as z from 'zod';
import { event } from '../../../core/event';

const text = z.string();

export const OUTSIDE_EVENTS = [
  /** This conversation is a session of an outside agent. `program` is what that calls itself. */
  event('agent_joined', { conversation: text, agent: text, program: text.optional() }),
  /** The first line of a session that was no message of the protocol. */
  event('agent_line_skipped', { agent: text, line: text }),
] as const;
