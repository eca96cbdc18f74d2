import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { DashboardState, Span, Tone } from '../src/reports/dashboard/state';
import { Card, Icon, Link, TONE_ICONS } from './controls';
import { time } from './format';
import { postRequest } from './host';
import { VirtualList } from './virtual-list';

/** Shows what happened since the owner's last visit: counts, and then the events, newest first. */
export function RecentEventsCard({ state: { events, since, spans } }: { state: DashboardState }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const fresh = useMemo(() => events.filter(({ seq }) => seq > since.seq).reverse(), [events, since]);
  const notable = useMemo(() => fresh.filter(({ tone }) => tone !== 'plain'), [fresh]);
  const counts = useMemo(() => countsOf(spans, since.at ?? 0), [spans, since]);
  const shown = showsAll || notable.length === 0 ? fresh : notable;
  const tools = fresh.length > 0 && (
    <>
      {notable.length > 0 && (
        <Link
          title={showsAll ? t('Highlights') : t('All {0}', fresh.length.toLocaleString())}
          onClick={() => setShowsAll(!showsAll)}
        />
      )}
      <Link title={t('Mark as seen')} onClick={() => postRequest({ type: 'seen' })} />
    </>
  );
  return (
    <Card
      name="recent-events"
      title={t('Since you last looked')}
      note={since.at ? time(since.at) : t('from the start')}
      tools={tools}
    >
      {counts.length > 0 && (
        <ul class="chips">
          {counts.map(([tone, text]) => (
            <li key={text} class={tone}>
              {text}
            </li>
          ))}
        </ul>
      )}
      {shown.length === 0 ? (
        <p class="empty">{t('Nothing new has happened.')}</p>
      ) : (
        <VirtualList
          label={t('Events, newest first')}
          items={shown}
          keyOf={({ seq }) => seq}
          rowHeight={26}
          maxHeight={156}
        >
          {({ seq, at, who, text, tone }, tabIndex) => (
            <button
              class="row"
              tabIndex={tabIndex}
              title={`${who}: ${text}`}
              onClick={() => postRequest({ type: 'open', what: 'event', id: String(seq) })}
            >
              <Icon name={TONE_ICONS[tone]} tone={tone} />
              <span class="truncated">{text}</span>
              <span class="faint figure">{time(at)}</span>
            </button>
          )}
        </VirtualList>
      )}
    </Card>
  );
}

function countsOf(spans: Span[], since: number): [Tone, string][] {
  const ended = spans.filter(({ end, isDiscarded }) => end !== undefined && end > since && !isDiscarded);
  const of = (tone: Tone, ...kinds: Span['kind'][]): number =>
    ended.filter((span) => span.tone === tone && kinds.includes(span.kind)).length;
  const [slices, milestones, failures, stalls] = [
    of('good', 'slice'),
    new Set(ended.flatMap(({ tone, kind, subject }) => (tone === 'good' && kind === 'validation' ? [subject] : [])))
      .size,
    of('bad', 'validation', 'gate'),
    of('bad', 'stall'),
  ];
  const counts: [number, Tone, string][] = [
    [slices, 'good', slices === 1 ? t('1 slice finished') : t('{0} slices finished', slices)],
    [milestones, 'good', milestones === 1 ? t('1 milestone passed') : t('{0} milestones passed', milestones)],
    [failures, 'bad', failures === 1 ? t('1 validation failed') : t('{0} validations failed', failures)],
    [stalls, 'asks', stalls === 1 ? t('1 stall') : t('{0} stalls', stalls)],
  ];
  return counts.flatMap(([number, tone, text]) => (number > 0 ? [[tone, text]] : []));
}
