import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import { plural, someOf, type Translate } from '../../lib/text';
import { remarksOf } from '../review/schema/review';

/** What the owner does with finished slices. */
export function slices(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'review_requested':
      return line('Runner', t('{0} is ready for your review', event.slice), 'asks');
    case 'slice_reviewed': {
      const { review, unattended } = event;
      if (unattended) return line('Runner', t('Approved {0}, as --yes allows', review.slice));
      const { slice } = review;
      const ruled = {
        approve: t('Approved {0}', slice),
        revise: t('Asked for changes to {0}', slice),
        reject: t('Rejected {0}', slice),
      }[review.ruling];
      const said = review.edits ? t('{0}, with edits by hand', ruled) : ruled;
      const remarks = someOf(remarksOf(review), 5, '; ', t);
      return line('Owner', remarks ? `${said}: ${remarks}` : said);
    }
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
    default:
      return undefined;
  }
}
