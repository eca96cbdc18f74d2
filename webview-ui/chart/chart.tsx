import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Board, Span } from '../../src/reports/dashboard/board';
import { Card, IconButton } from '../controls';
import { count, time } from '../figures';
import { roleName, ROLES } from '../words';
import { AskingDetail, Sawtooth } from './sawtooth';
import { type Scale, scaleOf } from './scale';
import { Lane, SpanDetail } from './spans';
import type { Viewport } from './track';

const LANES: Span['lane'][] = [...ROLES, 'owner'];
const MAX_ZOOM = 256;
const TICK_WIDTH = 130;

interface Props {
  board: Board;
  /** The time at the right end. */
  end: number;
  showConversation: (span: Span) => void;
}

/** The timeline and the sawtooth, on one axis. */
export function Chart({ board, end, showConversation }: Props): VNode {
  const { spans, readings, askings, heading, progress } = board;
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [left, setLeft] = useState(0);
  const [zoom, setZoom] = useState(1);
  const [spanId, chooseSpan] = useState<number>();
  const [askingId, chooseAsking] = useState<number>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(box.current?.clientWidth ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const scale = useMemo(() => scaleOf(spans, heading.startedAt, end), [spans, end]);
  const whole = width * zoom;
  const viewport: Viewport = { left, width, whole, xOf: (at) => scale.placeOf(at) * whole };
  const span = spanId === undefined ? (spans.findLast(({ kind }) => kind === 'slice') ?? spans.at(-1)) : spans[spanId];
  const asking = askings.at(askingId ?? -1);
  // Zooming keeps to the span that is described.
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.scrollLeft = viewport.xOf(span?.start ?? end) - width / 2;
    setLeft(box.current.scrollLeft);
  }, [zoom]);

  const tools = (
    <>
      <IconButton icon="zoom-out" title={t('Zoom out')} isOff={zoom === 1} onClick={() => setZoom(zoom / 2)} />
      <IconButton icon="zoom-in" title={t('Zoom in')} isOff={zoom === MAX_ZOOM} onClick={() => setZoom(zoom * 2)} />
    </>
  );
  return (
    <Card name="timeline" title={t('Timeline')} note={t('Long waits are drawn short')} tools={tools}>
      <div class="chart">
        <div class="names" aria-hidden="true">
          {LANES.map((lane) => (
            <p key={lane} class="cut">
              {roleName(lane)}
            </p>
          ))}
          <p>
            {t('Context')}
            <span class="faint">{t('{0} of {1}', count(progress.context.tokens), count(progress.context.window))}</span>
          </p>
        </div>
        <div ref={box} class="plot" onScroll={({ currentTarget }) => setLeft(currentTarget.scrollLeft)}>
          <div style={{ width: `${whole}px` }}>
            {LANES.map((lane) => (
              <Lane
                key={lane}
                {...{ lane, spans, viewport, end, showConversation }}
                chosen={spanId}
                choose={chooseSpan}
              />
            ))}
            <Sawtooth
              {...{ readings, askings, viewport }}
              context={progress.context}
              chosen={askingId}
              choose={chooseAsking}
            />
            <Axis scale={scale} viewport={viewport} />
          </div>
        </div>
      </div>
      <div class="details">
        {span && <SpanDetail {...{ span, end, showConversation }} />}
        {asking && <AskingDetail asking={asking} />}
      </div>
    </Card>
  );
}

function Axis({ scale, viewport: { left, width, whole } }: { scale: Scale; viewport: Viewport }): VNode {
  const steps = Math.max(1, Math.floor(width / TICK_WIDTH));
  const times = Array.from({ length: steps + 1 }, (_, step) =>
    scale.timeAt((left + (width * step) / steps) / (whole || 1)),
  );
  const isBrief = (times.at(-1) ?? 0) - (times[0] ?? 0) < steps * 120_000;
  return (
    <p class="axis faint" style={{ width: `${width}px` }} aria-hidden="true">
      {times.map((at, step) => (
        <span key={step}>{time(at, isBrief)}</span>
      ))}
    </p>
  );
}
