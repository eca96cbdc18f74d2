import { describeAcpEvent } from '../addons/acp/view';
import { describeMcpEvent } from '../addons/mcp/view';
import { describeRemoteEvent } from '../addons/remote/view';
import { describeThreadEvent } from '../addons/threads/view/thread-lines';
import { describeCoreEvent, type EventLine } from '../core/event-line';
import type { Event } from '../core/events';
import { describeContextEvent } from '../features/context/view';
import { describeDeliveryEvent } from '../features/delivery/view';
import { describeDevelopmentEvent } from '../features/development/view';
import { describeHookEvent } from '../features/hooks/view';
import { describeNoteEvent } from '../features/notes/view/event-lines';
import { describePitfallEvent } from '../features/pitfalls/view';
import { describePlanningEvent } from '../features/planning/view';
import { describeReviewEvent } from '../features/review/view';
import { describeScopeEvent } from '../features/scope/view';
import { describeSteeringEvent } from '../features/steering/view';
import { describeSupervisionEvent } from '../features/supervision/view';
import { describeValidationEvent } from '../features/validation/view/event-lines';
import { english, type Translate } from '../lib/text';

/** Each feature describes its own events, and returns undefined for all others. */
const DESCRIBERS: ((event: Event, t: Translate) => EventLine | undefined)[] = [
  describeCoreEvent,
  describeSteeringEvent,
  describeScopeEvent,
  describeHookEvent,
  describePlanningEvent,
  describeValidationEvent,
  describeNoteEvent,
  describeContextEvent,
  describeSupervisionEvent,
  describePitfallEvent,
  describeDevelopmentEvent,
  describeDeliveryEvent,
  describeReviewEvent,
  describeMcpEvent,
  describeAcpEvent,
  describeRemoteEvent,
  describeThreadEvent,
];

/** Returns an event in plain words, or undefined for a routine event that only the full journal shows. */
export function describeEvent(event: Event, t = english): EventLine | undefined {
  for (const describe of DESCRIBERS) {
    const line = describe(event, t);
    if (line) return line;
  }
  return undefined;
}
