import { ROLE_NAMES } from '../../core/conversation';
import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import type { Mission } from '../../core/mission';
import { plural, type Translate } from '../../lib/text';
import { inline, inlineList, list, page, section } from '../../lib/write-markdown';
import { notesOf } from '../notes/schema/state';
import { caughtFailures } from '../validation/view/acceptance-page';
import { entryLines } from './schema/pitfall';

export function describePitfallEvent(event: Event, t: Translate): EventLine | undefined {
  if (event.type === 'pitfall_filed') {
    const { pitfall, title, count, proposed } = event;
    if (count === 1) return line('Master', t('Recorded pitfall {0}: {1}', pitfall, title));
    const text = t('Pitfall {0} ({1}) was met {2} times.', pitfall, title, count);
    return line(
      'Master',
      proposed ? t('{0} Make it a rule with: longhaul pitfalls promote {1}', text, pitfall) : text,
      proposed ? 'asks' : 'plain',
    );
  }
  if (event.type !== 'rules_pinned') return undefined;
  const { rules, problems } = event;
  const inForce = t('{0} in force', plural(rules.length, 'rule', t));
  if (problems.length > 0) return line('Runner', t('{0}. Not in force: {1}', inForce, problems.join(' ')), 'bad');
  return rules.length > 0 ? line('Runner', `${inForce}: ${rules.map(({ name }) => name).join(', ')}`) : undefined;
}

/** Renders one mission's PITFALLS.md. The project's file of the same name covers all missions. */
export function pitfallsPage(mission: Mission): string {
  const learnt = mission.pitfalls.lessons.flatMap(({ slice, entry, pitfall }) =>
    entry ? [`### ${pitfall ? `${pitfall}, in` : 'In'} ${slice}`, inlineList(entryLines(entry))] : [],
  );
  const noted = notesOf(mission, 'pitfall', 'failed_path').map(
    ({ role, text }) => `${inline(text)} (${ROLE_NAMES[role]})`,
  );
  return page(
    'Pitfalls',
    learnt.length + noted.length + caughtFailures(mission).length === 0 && 'None yet.',
    section('Recorded by Master', ...learnt),
    section('Noted by the agents', list(noted)),
    section('Caught by validation', list(caughtFailures(mission))),
  );
}
