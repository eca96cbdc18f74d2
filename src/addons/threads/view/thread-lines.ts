import { ROLE_NAMES } from '../../../core/conversation';
import { type EventLine, line } from '../../../core/event-line';
import type { Event, EventOf } from '../../../core/events';
import { oneLine, someOf } from '../../../lib/text';
import { isForModels, nameOfArrival } from '../model/arrival';
import { describeMerge, shortCommit } from './branch-facts';

export function describeThreadEvent(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'event_arrived':
      return arrivalLine(event);
    case 'event_handed_back':
      return line(ROLE_NAMES[event.role], `Handed ${event.id} back to the router: ${event.reason}`);
    case 'overlap_noticed':
      return line('Router', `Mission ${event.mission} may change the same files: ${someOf(event.paths, 5)}`);
    case 'branch_merged':
      return line('Runner', describeMerge(event), event.conflicts.length > 0 ? 'bad' : 'plain');
    case 'proof_committed':
      return line('Runner', `Committed the proven tree to the mission's branch, as ${shortCommit(event.commit)}`);
    case 'branch_pushed':
      return line('Runner', `Pushed ${event.branch} to ${event.remote}, at ${shortCommit(event.commit)}`, 'good');
    case 'mission_discarded':
      return line('Runner', `Discarded the mission's worktree: ${event.reason}`);
    default:
      return undefined;
  }
}

function arrivalLine({ arrival, refusal }: EventOf<'event_arrived'>): EventLine {
  const { id, kind, isRequest, needsWork, summary } = arrival;
  const opening = `Delivered ${id}, ${nameOfArrival(arrival)}`;
  if (!isForModels(arrival)) return line('Router', `${opening}. It needs no work`);
  if (refusal !== undefined) return line('Router', `${opening}, which is not taken up. ${refusal}`, 'bad');
  if (kind === 'ci') return line('Router', opening, needsWork ? 'bad' : 'plain');
  return line('Router', `${opening}, as ${isRequest ? 'a request' : 'quoted data'}: ${oneLine(summary, 200)}`);
}
