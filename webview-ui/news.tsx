import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Board, Span, Tone } from '../src/reports/dashboard/board';
import { Card, Icon, Link, TONE_ICONS } from './controls';
import { time } from './figures';
import { ask } from './host';
import { VirtualList } from './virtual-list';

/** What happened while the owner was away: in figures, and then newest first. */
export function NewsCard({ board: { news, since, spans } }: { board: Board }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const fresh = useMemo(() => news.filter(({ seq }) => seq > since.seq).reverse(), [news, since]);
  const notable = useMemo(() => fresh.filter(({ tone }) => tone !== 'plain'), [fresh]);
  const figures = useMemo(() => figuresOf(spans, since.at ?? 0), [spans, since]);
  const shown = showsAll || notable.length === 0 ? fresh : notable;
  const tools = fresh.length > 0 && (
    <>
      {notable.length > 0 && (
        <Link
          title={showsAll ? t('Highlights') : t('All {0}', fresh.length.toLocaleString())}
          onClick={() => setShowsAll(!showsAll)}
        />
      )}
      <Link title={t('Mark as seen')} onClick={() => ask({ type: 'seen' })} />
    </>
  );
  return (
    <Card
      name="news"
      title={t('Since you last looked')}
      note={since.at ? time(since.at) : t('from the start')}
      tools={tools}
    >
      {figures.length > 0 && (
        <ul class="chips">
          {figures.map(([tone, text]) => (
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
              onClick={() => ask({ type: 'open', what: 'event', id: String(seq) })}
            >
              <Icon name={TONE_ICONS[tone]} tone={tone} />
              <span class="cut">{text}</span>
              <span class="faint figure">{time(at)}</span>
            </button>
          )}
        </VirtualList>
      )}
    </Card>
  );
}

function figuresOf(spans: Span[], since: number): [Tone, string][] {
  const ended = spans.filter(({ end, isVoid }) => end !== undefined && end > since && !isVoid);
  const of = (tone: Tone, ...kinds: Span['kind'][]): number =>
    ended.filter((span) => span.tone === tone && kinds.includes(span.kind)).length;
  const [slices, milestones, failures, stalls] = [
    of('good', 'slice'),
    of('good', 'validation'),
    of('bad', 'validation', 'gate'),
    of('bad', 'stall'),
  ];
  const figures: [number, Tone, string][] = [
    [slices, 'good', slices === 1 ? t('1 slice finished') : t('{0} slices finished', slices)],
    [milestones, 'good', milestones === 1 ? t('1 milestone passed') : t('{0} milestones passed', milestones)],
    [failures, 'bad', failures === 1 ? t('1 validation failed') : t('{0} validations failed', failures)],
    [stalls, 'asks', stalls === 1 ? t('1 stall') : t('{0} stalls', stalls)],
  ];
  return figures.flatMap(([number, tone, text]) => (number > 0 ? [[tone, text]] : []));
}
