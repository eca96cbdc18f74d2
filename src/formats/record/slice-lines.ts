import type { Event } from '../../domain/events';
import { remarksOf } from '../../domain/review';
import { plural, someOf } from '../../domain/text';
import { type EventLine, line } from './line';

/** What the owner does with finished slices. */
export function slices(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'review_requested':
      return line('Runner', `${event.slice} is ready for your review`, 'asks');
    case 'slice_reviewed': {
      const { review, unattended } = event;
      if (unattended) return line('Runner', `Approved ${review.slice}, as --yes allows`);
      const verb = { approve: 'Approved', revise: 'Asked for changes to', reject: 'Rejected' }[review.ruling];
      const remarks = someOf(remarksOf(review), 5, '; ');
      return line(
        'Owner',
        `${verb} ${review.slice}${review.edits && ', with edits by hand'}${remarks && `: ${remarks}`}`,
      );
    }
    case 'slices_undone':
      return line('Owner', `Undid ${event.slices.join(', ')}, in ${plural(event.paths.length, 'file')}`);
    case 'slices_redone':
      return line('Owner', `Redid ${event.slices.join(', ')}, in ${plural(event.paths.length, 'file')}`);
    case 'result_applied':
      return line('Owner', `Applied the worktree's result to their folder: ${plural(event.paths.length, 'file')}`);
    case 'slices_committed':
      return line('Owner', `Made ${plural(event.commits.length, 'commit')} on the branch ${event.branch}`);
    default:
      return undefined;
  }
}
