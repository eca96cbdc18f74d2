import * as z from 'zod';
import { event } from '../../core/event';
import { Attachment } from '../../core/image';
import { Options } from '../../core/options';

export const PauseCause = z.enum(['owner', 'budget', 'model', 'configuration', 'fault']);
export type PauseCause = z.infer<typeof PauseCause>;

const text = z.string();

export const STEERING_EVENTS = [
  /** `options` has only the options that changed. */
  event('options_changed', { options: Options.partial() }),
  event('message_sent', { text, images: z.array(Attachment).optional() }),
  event('mission_paused', { reason: text, cause: PauseCause }),
  event('mission_blocked', { reason: text }),
  event('mission_stopped', { reason: text }),
  /** `revived` is true if the router resumed the mission, having found work due and no runner. */
  event('mission_resumed', { revived: z.boolean().optional() }),
] as const;
