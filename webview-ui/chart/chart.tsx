import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { DashboardState, Span } from '../../src/reports/dashboard/state';
import { Card, IconButton } from '../controls';
import { count, time } from '../format';
import { roleName, ROLES } from '../labels';
import { ContextEventDetail, ContextGraph } from './context-graph';
import { type Scale, scaleOf } from './scale';
import { Lane, SpanDetail } from './spans';
import type { Viewport } from './track';

const LANES: Span['lane'][] = [...ROLES, 'owner'];
const MAX_ZOOM = 256;
const TICK_WIDTH = 130;

interface Props {
  state: DashboardState;
  /** The time at the chart's right edge. */
  end: number;
  showConversation: (span: Span) => void;
}

/** Draws the timeline and the context graph on a shared time axis. */
export function Chart({ state, end, showConversation }: Props): VNode {
  const { spans, contextSamples, contextEvents, heading, progress } = state;
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [left, setLeft] = useState(0);
  const [zoom, setZoom] = useState(1);
  const [spanId, selectSpan] = useState<number>();
  const [contextEventId, selectContextEvent] = useState<number>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(box.current?.clientWidth ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const scale = useMemo(() => scaleOf(spans, heading.startedAt, end), [spans, end]);
  const whole = width * zoom;
  const viewport: Viewport = { left, width, whole, xOf: (at) => scale.positionOf(at) * whole };
  const span = spanId === undefined ? (spans.findLast(({ kind }) => kind === 'slice') ?? spans.at(-1)) : spans[spanId];
  const contextEvent = contextEvents.at(contextEventId ?? -1);
  // Zooming centres on the span whose details are shown.
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.scrollLeft = viewport.xOf(span?.start ?? end) - width / 2;
    setLeft(box.current.scrollLeft);
  }, [zoom]);

  const tools = (
    <>
      <IconButton icon="zoom-out" title={t('Zoom out')} isDisabled={zoom === 1} onClick={() => setZoom(zoom / 2)} />
      <IconButton
        icon="zoom-in"
        title={t('Zoom in')}
        isDisabled={zoom === MAX_ZOOM}
        onClick={() => setZoom(zoom * 2)}
      />
    </>
  );
  return (
    <Card name="timeline" title={t('Timeline')} note={t('Long waits are drawn short')} tools={tools}>
      <div class="chart">
        <div class="names" aria-hidden="true">
          {LANES.map((lane) => (
            <p key={lane} class="truncated">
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
                selected={spanId}
                select={selectSpan}
              />
            ))}
            <ContextGraph
              {...{ contextSamples, contextEvents, viewport }}
              context={progress.context}
              selected={contextEventId}
              select={selectContextEvent}
            />
            <Axis scale={scale} viewport={viewport} />
          </div>
        </div>
      </div>
      <div class="details">
        {span && <SpanDetail {...{ span, end, showConversation }} />}
        {contextEvent && <ContextEventDetail contextEvent={contextEvent} />}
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
