import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Span } from '../../src/reports/dashboard/state';
import { Icon, Link, TONE_ICONS } from '../controls';
import { duration, time } from '../format';
import { postRequest } from '../host';
import { purposeName, roleName } from '../labels';
import { type Mark, Track, type Viewport } from './track';

/** These spans overlap a role's other work, so they are drawn in a second row below it. */
const SECOND_ROW_KINDS: Span['kind'][] = ['stall', 'retry', 'delegate'];
const SEVERITY = { plain: 0, good: 1, asks: 2, bad: 3 };

interface LaneProps {
  lane: Span['lane'];
  spans: Span[];
  viewport: Viewport;
  end: number;
  selected: number | undefined;
  select: (id: number) => void;
  showConversation: (span: Span) => void;
}

export function Lane({ lane, spans, viewport, end, selected, select, showConversation }: LaneProps): VNode {
  const marks: Mark[] = [];
  for (const [id, span] of spans.entries()) {
    if (span.lane !== lane || (lane === 'owner' && span.isDiscarded)) continue;
    const [x, row] = [viewport.xOf(span.start), Number(SECOND_ROW_KINDS.includes(span.kind))];
    const width = Math.max(row ? 10 : 4, viewport.xOf(span.end ?? end) - x - 1);
    marks.push({ id, x, width, row, severity: SEVERITY[span.tone] });
  }
  const press = (id: number): void => {
    const span = spans[id] as Span;
    select(id);
    if (hasDiff(span)) openDiff(span);
    else showConversation(span);
  };
  const describe = ({ id, width, row }: Mark): ReturnType<Parameters<typeof Track>[0]['describe']> => {
    const span = spans[id] as Span;
    const { kind, tone, subject, isDiscarded } = span;
    const isOpen = span.end === undefined && lane !== 'owner';
    // Waits are compressed, so label them with their duration.
    const length = lane === 'owner' && duration(((span.end ?? end) - span.start) / 1000);
    const name = length || (kind === 'slice' || kind === 'validation' ? subject : kindName(span));
    return {
      className: `span ${isDiscarded ? 'discarded' : isOpen ? 'busy' : tone} ${row ? 'second-row' : ''}`,
      label: `${titleOf(span)}, ${factsOf(span, end).join(', ')}`,
      content: !row && (
        <>
          {tone === 'bad' && width > 16 && <Icon name="close" />}
          {width > 36 && <span class="truncated">{name}</span>}
        </>
      ),
    };
  };
  return <Track label={roleName(lane)} {...{ marks, viewport, selected, select, press, describe }} minSpacing={5} />;
}

export function SpanDetail({
  span,
  end,
  showConversation,
}: { span: Span } & Pick<LaneProps, 'end' | 'showConversation'>): VNode {
  return (
    <div class="detail">
      <h3>
        <Icon name={TONE_ICONS[span.tone]} tone={span.tone} />
        {titleOf(span)}
      </h3>
      <p class="faint">{factsOf(span, end).join(' · ')}</p>
      {span.detail && <p class="prose">{span.detail}</p>}
      <p class="links">
        {hasDiff(span) && <Link icon="diff-multiple" title={t('Open diff')} onClick={() => openDiff(span)} />}
        {span.place && (
          <Link icon="comment-discussion" title={t('Show conversation')} onClick={() => showConversation(span)} />
        )}
      </p>
    </div>
  );
}

function hasDiff({ slice, isDiscarded }: Span): boolean {
  return slice !== undefined && !isDiscarded;
}

function openDiff({ slice = '' }: Span): void {
  postRequest({ type: 'open', what: 'slice', id: slice });
}

function titleOf(span: Span): string {
  return span.subject ? `${kindName(span)}: ${span.subject}` : kindName(span);
}

function factsOf({ kind, start, end, tone, isDiscarded }: Span, now: number): string[] {
  const outcomes = { good: kind === 'slice' ? t('handed off') : t('passed'), bad: t('failed'), plain: '', asks: '' };
  const outcome = isDiscarded ? t('undone') : end === undefined ? t('not over yet') : outcomes[tone];
  if (kind === 'stall') return [time(start)];
  return [time(start), duration(Math.max(0, (end ?? now) - start) / 1000), kind === 'blocked' ? '' : outcome].filter(
    Boolean,
  );
}

function kindName({ kind, slice = '' }: Span): string {
  switch (kind) {
    case 'slice':
      return t('Slice {0}', slice);
    case 'baseline':
      return t('Baseline');
    case 'gate':
      return t('Gate');
    case 'stall':
      return t('Stall');
    case 'retry':
      return t('Wait for the model');
    case 'question':
      return t('Wait for you');
    case 'pause':
      return t('Paused');
    case 'blocked':
      return t('Blocked');
    case 'away':
      return t('Asleep or interrupted');
    default:
      return purposeName(kind);
  }
}
