import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import { plural, someOf, type Translate } from '../../lib/text';
import { describeFindings } from '../validation/view/event-lines';
import { remarksOf } from './schema/review';

export function describeReviewEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'slice_inspected': {
      const slices = [...(event.earlier ?? []), event.slice].join(', ');
      return line('Acceptance', t('Read {0}: {1}', slices, describeFindings(event.findings, t)));
    }
    case 'findings_sent':
      return event.feature && line('Runner', t('Queued {0} for {1}', event.feature.id, event.ids.join(', ')));
    case 'errors_reported':
      return line(
        'Editor',
        event.findings.length > 0
          ? t('{0} in {1}', plural(event.findings.length, 'new error', t), event.path)
          : t('No new errors now in {0}', event.path),
      );
    case 'reversal_found':
      return line('Runner', t('Nothing else can go on until you answer about {0}', event.later), 'asks');
    case 'reversal_noticed':
      return line('Runner', t('Finding {0} reverses {1}', event.later, event.earlier), 'asks');
    case 'reversal_ruled':
      return line(
        'Owner',
        event.ruling === undefined ? t('Kept the later request') : t('Dismissed the later request: {0}', event.ruling),
      );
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
    default:
      return undefined;
  }
}
