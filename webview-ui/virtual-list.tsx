import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';

/** How far outside the visible area rows are rendered, in pixels. */
const MARGIN = 300;

interface Props<Item> {
  label: string;
  items: Item[];
  keyOf: (item: Item, index: number) => string | number;
  /** Renders a row. The arrow keys focus the element that receives `tabIndex`. */
  children: (item: Item, tabIndex: number, index: number) => ComponentChildren;
  /** The estimated height of a row that has not been measured yet. */
  rowHeight: number;
  maxHeight: number;
  /** Starts scrolled to the end, and follows new rows for as long as the end is in view. */
  followsEnd?: boolean;
  /** The row to scroll to. Pass a new object to scroll again. */
  target?: { index: number };
}

/** A list that renders only its visible rows, which may vary in height. The whole list is one Tab stop. */
export function VirtualList<Item>(props: Props<Item>): VNode {
  const { label, items, keyOf, children, rowHeight, maxHeight, followsEnd, target } = props;
  const box = useRef<HTMLDivElement>(null);
  const heights = useRef(new Map<string, number>()).current;
  const [layoutVersion, setLayoutVersion] = useState(0);
  const [scrolled, setScrolled] = useState(0);
  const [activeKey, setActiveKey] = useState<string>();
  /** The row to pin at the top while the rows around it are measured, or 'end' to pin the end of the list. */
  const anchor = useRef<number | 'end' | undefined>(followsEnd ? 'end' : undefined);
  const mustFocus = useRef(false);

  const keys = useMemo(() => items.map((item, index) => String(keyOf(item, index))), [items]);
  const tops = useMemo(() => {
    let top = 0;
    return [0, ...keys.map((key) => (top += heights.get(key) ?? rowHeight))];
  }, [keys, layoutVersion]);
  const total = tops.at(-1) ?? 0;
  const rowAt = (y: number): number =>
    Math.max(
      0,
      tops.findLastIndex((top, index) => top <= y && index < keys.length),
    );
  const y =
    anchor.current === undefined ? scrolled : Math.min(tops[Number(anchor.current)] ?? total, total - maxHeight);
  const [first, last] = [rowAt(y - MARGIN), rowAt(y + maxHeight + MARGIN)];
  const selected = activeKey === undefined ? -1 : keys.indexOf(activeKey);
  const active = selected >= 0 ? selected : anchor.current === 'end' ? keys.length - 1 : rowAt(y);
  const drawn = [...new Set([active, ...Array.from({ length: last - first + 1 }, (_, at) => first + at)])];

  const observer = useMemo(
    () =>
      new ResizeObserver((entries) => {
        for (const { target: row } of entries) {
          const { offsetHeight, offsetTop, dataset } = row as HTMLElement;
          // A hidden webview reports every height as zero.
          if (offsetHeight === 0 || !box.current) continue;
          const grown = offsetHeight - (heights.get(dataset.key ?? '') ?? rowHeight);
          heights.set(dataset.key ?? '', offsetHeight);
          if (anchor.current === undefined && offsetTop + offsetHeight - grown <= box.current.scrollTop)
            box.current.scrollTop += grown;
          if (grown !== 0) setLayoutVersion((count) => count + 1);
        }
      }),
    [],
  );
  useEffect(() => () => observer.disconnect(), []);

  const goTo = (index: number): void => {
    mustFocus.current = true;
    setActiveKey(keys[index]);
    setLayoutVersion((count) => count + 1);
  };
  useLayoutEffect(() => {
    if (!target) return;
    anchor.current = target.index;
    goTo(target.index);
  }, [target]);

  const placedAt = useRef(0);
  useLayoutEffect(() => {
    const list = box.current;
    if (!list) return;
    observer.disconnect();
    for (const row of list.querySelectorAll('[data-key]')) observer.observe(row);
    if (anchor.current !== undefined) {
      list.scrollTop = y;
      placedAt.current = list.scrollTop;
    }
    if (!mustFocus.current || keys[active] !== activeKey) return;
    mustFocus.current = false;
    list.querySelector<HTMLElement>('[data-active] [tabindex]')?.focus({ preventScroll: anchor.current !== undefined });
  });

  const onScroll = (): void => {
    const top = box.current?.scrollTop ?? 0;
    if (anchor.current === undefined || Math.abs(top - placedAt.current) > 1)
      anchor.current = followsEnd && top >= total - maxHeight - 4 ? 'end' : undefined;
    setScrolled(top);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const page = Math.ceil(maxHeight / rowHeight);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    if (step === undefined || (event.target as HTMLElement).matches('pre')) return;
    event.preventDefault();
    anchor.current = followsEnd && event.key === 'End' ? 'end' : undefined;
    goTo(Math.max(0, Math.min(keys.length - 1, active + step)));
  };
  // Unpin on click, so that a row which expands does not push itself out of view.
  const onClick = (): void => {
    anchor.current = undefined;
    setScrolled(box.current?.scrollTop ?? 0);
  };

  return (
    <div
      ref={box}
      class="virtual"
      style={{ maxHeight: `${maxHeight}px` }}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div role="list" aria-label={label} style={{ height: `${total}px` }}>
        {drawn
          .filter((index) => index >= 0 && index < items.length)
          .sort((a, b) => a - b)
          .map((index) => (
            <div
              key={keys[index]}
              role="listitem"
              aria-posinset={index + 1}
              aria-setsize={items.length}
              data-key={keys[index]}
              data-active={index === active || undefined}
              style={{ top: `${tops[index]}px` }}
              onFocusIn={() => setActiveKey(keys[index])}
            >
              {children(items[index] as Item, index === active ? 0 : -1, index)}
            </div>
          ))}
      </div>
    </div>
  );
}
