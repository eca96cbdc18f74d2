import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** How long the pointer rests on a mark before it is the one that is described. */
const REST_MS = 250;

/** The part of the chart that is in sight, in pixels. */
export interface Viewport {
  left: number;
  width: number;
  whole: number;
  xOf: (at: number) => number;
}

export interface Mark {
  /** Its index in the board's list. */
  id: number;
  x: number;
  width: number;
  /** Of the marks of one row that begin too close together to be told apart, only the gravest is drawn. */
  row: number;
  gravity: number;
}

interface Props {
  label: string;
  marks: Mark[];
  viewport: Viewport;
  /** How close together marks may begin, in pixels. */
  grain: number;
  chosen: number | undefined;
  choose: (id: number) => void;
  press: (id: number) => void;
  describe: (mark: Mark) => { look: string; label: string; content?: ComponentChildren };
}

/** A lane of buttons on the time axis. It draws those in sight, and the arrow keys reach every one. */
export function Track({ label, marks, viewport, grain, chosen, choose, press, describe }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const mustFocus = useRef(false);
  const rest = useRef<number>(undefined);
  const cells = new Map<number, Mark>();
  for (const mark of marks) {
    if (mark.x + mark.width < viewport.left || mark.x > viewport.left + viewport.width) continue;
    const cell = Math.floor(mark.x / grain) * 2 + mark.row;
    const other = cells.get(cell);
    if (!other || (mark.gravity - other.gravity || mark.width - other.width) > 0) cells.set(cell, mark);
  }
  const active = marks.find(({ id }) => id === chosen) ?? [...cells.values()].at(-1) ?? marks.at(-1);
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
    mustFocus.current = next.id !== chosen;
    choose(next.id);
  };
  return (
    <div ref={box} class="track" role="toolbar" aria-label={label} onKeyDown={onKeyDown}>
      {drawn.map((mark) => {
        const { id, x, width } = mark;
        const { look, label: name, content } = describe(mark);
        return (
          <button
            key={id}
            class={`${look} ${id === chosen ? 'chosen' : ''}`}
            style={{ left: `${Math.max(0, Math.min(x, viewport.whole - width))}px`, width: `${width}px` }}
            tabIndex={mark === active ? 0 : -1}
            title={name}
            aria-label={name}
            onFocus={() => choose(id)}
            onClick={() => press(id)}
            onPointerEnter={() => (rest.current = setTimeout(() => choose(id), REST_MS))}
            onPointerLeave={() => clearTimeout(rest.current)}
          >
            {content}
          </button>
        );
      })}
    </div>
  );
}
