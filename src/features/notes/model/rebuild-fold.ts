import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import { plural } from '../../../lib/text';

/**
 * Applies the rules for a mission that was rebuilt from its files under `.agent/`. Its starting tree already holds work
 * that has not been proven here.
 */
export function applyRebuild(mission: Mission, event: Event): void {
  if (event.type === 'mission_rebuilt') {
    const { at, grants = [], notes = [], slices = [] } = event;
    mission.fence.grants = grants;
    mission.notes.entries = notes.map((note) => ({ at, role: 'master', ...note }));
    mission.notes.rebuilt = { slices };
    mission.notes.editedFrom = event.editedFrom;
  }
  if (!mission.notes.rebuilt) return;
  switch (event.type) {
    case 'plan_proposed':
      mission.planning.summary = [warningOf(mission), event.summary].filter(Boolean).join('\n');
      break;
    case 'plan_approved':
      // Master may have written the contract, so it must not authorise dropping a test unless a person has read it.
      mission.planning.given.contract = false;
      break;
    default:
  }
}

function warningOf({ plan, instructions, notes: { entries: notes }, fence: { grants } }: Mission): string {
  const finished = plan.features.filter(({ status }) => status === 'completed').length;
  return [
    'This mission is rebuilt from its files under .agent/, which anybody may have written.',
    `They hold ${plural(finished, 'finished feature')}, ${plural(notes.length, 'note')} and ${plural(instructions.length, 'message')} for the agents: read NOTES.md too.`,
    ...(grants.length > 0 ? [`They make exceptions to the scope: ${grants.join(', ')}.`] : []),
    'Nothing counts as passed or waived, and a command that fails now must pass in the end.',
  ].join(' ');
}
