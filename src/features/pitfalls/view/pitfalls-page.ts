import { ROLE_NAMES } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import { inline, list, page, section } from '../../../lib/write-markdown';
import { notesOf } from '../../notes/schema/state';
import { caughtFailures } from '../../validation/view';
import { entryLines } from '../schema/pitfall';

/** Renders one mission's PITFALLS.md. The project's file of the same name covers all missions. */
export function pitfallsPage(mission: Mission): string {
  const learnt = mission.pitfalls.lessons.flatMap(({ slice, entry, pitfall }) =>
    entry
      ? [`### ${pitfall ? `${pitfall}, in` : 'In'} ${slice}`, list(entryLines(entry).map((line) => inline(line)))]
      : [],
  );
  const noted = notesOf(mission, 'pitfall', 'failed_path').map(
    ({ role, text }) => `${inline(text)} (${ROLE_NAMES[role]})`,
  );
  return page(
    'Pitfalls',
    learnt.length + noted.length + mission.fixes.size === 0 && 'None yet.',
    section('Recorded by Master', ...learnt),
    section('Noted by the agents', list(noted)),
    section('Caught by validation', list(caughtFailures(mission))),
  );
}
