import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** How long the pointer must hover over a mark to select it. */
const HOVER_MS = 250;

/** The visible part of the chart, in pixels. `whole` is the width of the entire chart. */
export interface Viewport {
  left: number;
  width: number;
  whole: number;
  xOf: (at: number) => number;
}

export interface Mark {
  /** The index of the span or context event that the mark represents. */
  id: number;
  x: number;
  width: number;
  /** When marks in one row start too close together to tell apart, only the most severe is drawn. */
  row: number;
  severity: number;
}

interface Props {
  label: string;
  marks: Mark[];
  viewport: Viewport;
  /** The minimum distance between the starts of two drawn marks, in pixels. */
  minSpacing: number;
  selected: number | undefined;
  select: (id: number) => void;
  press: (id: number) => void;
  describe: (mark: Mark) => { className: string; label: string; content?: ComponentChildren };
}

/** A row of buttons along the time axis. Only the visible ones are rendered, but the arrow keys reach them all. */
export function Track({ label, marks, viewport, minSpacing, selected, select, press, describe }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const mustFocus = useRef(false);
  const hoverTimer = useRef<number>(undefined);
  const cells = new Map<number, Mark>();
  for (const mark of marks) {
    if (mark.x + mark.width < viewport.left || mark.x > viewport.left + viewport.width) continue;
    const cell = Math.floor(mark.x / minSpacing) * 2 + mark.row;
    const other = cells.get(cell);
    if (!other || (mark.severity - other.severity || mark.width - other.width) > 0) cells.set(cell, mark);
  }
  const active = marks.find(({ id }) => id === selected) ?? [...cells.values()].at(-1) ?? marks.at(-1);
  const drawn = [...new Set([...cells.values(), ...(active ? [active] : [])])].sort((a, b) => a.id - b.id);

  useLayoutEffect(() => {
    if (mustFocus.current) box.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
    mustFocus.current = false;
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    const index = active ? marks.indexOf(active) : 0;
    const next =
      marks[{ ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: marks.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    mustFocus.current = next.id !== selected;
    select(next.id);
  };
  return (
    <div ref={box} class="track" role="toolbar" aria-label={label} onKeyDown={onKeyDown}>
      {drawn.map((mark) => {
        const { id, x, width } = mark;
        const { className, label: name, content } = describe(mark);
        return (
          <button
            key={id}
            class={`${className} ${id === selected ? 'selected' : ''}`}
            style={{ left: `${Math.max(0, Math.min(x, viewport.whole - width))}px`, width: `${width}px` }}
            tabIndex={mark === active ? 0 : -1}
            title={name}
            aria-label={name}
            onFocus={() => select(id)}
            onClick={() => press(id)}
            onPointerEnter={() => (hoverTimer.current = setTimeout(() => select(id), HOVER_MS))}
            onPointerLeave={() => clearTimeout(hoverTimer.current)}
          >
            {content}
          </button>
        );
      })}
    </div>
  );
}
