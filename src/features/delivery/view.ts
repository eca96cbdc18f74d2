import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import { plural, someOf, type Translate } from '../../lib/text';

export function describeDeliveryEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'slices_undone':
      return line('Owner', t('Undid {0}, in {1}', event.slices.join(', '), plural(event.paths.length, 'file', t)));
    case 'slices_redone':
      return line('Owner', t('Redid {0}, in {1}', event.slices.join(', '), plural(event.paths.length, 'file', t)));
    case 'result_applied':
      return line(
        'Owner',
        t("Applied the worktree's result to their folder: {0}", plural(event.paths.length, 'file', t)),
      );
    case 'slices_committed':
      return line('Owner', t('Made {0} on the branch {1}', plural(event.commits.length, 'commit', t), event.branch));
    case 'hooks_trusted':
      return line('Owner', t('Let git hooks run {0}', someOf(event.paths, 5)));
    case 'commits_pushed':
      return line('Owner', t('Pushed {0} to {1}', event.branch, event.remote));
    default:
      return undefined;
  }
}
