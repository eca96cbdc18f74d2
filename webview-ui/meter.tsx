import type { VNode } from 'preact';
import type { Meter } from '../src/reports/dashboard/state';

/** A stacked bar of `[CSS class, amount]` parts. Screen readers skip it, since the numbers are shown beside it. */
export function Bar({ parts, whole }: { parts: [string, number][]; whole: number }): VNode {
  return (
    <div class="bar" aria-hidden="true">
      {parts.map(
        ([className, amount]) =>
          amount > 0 && <span key={className} class={className} style={{ width: `${(100 * amount) / whole}%` }} />,
      )}
    </div>
  );
}

/** Shows how much of a budget is used, followed by the low and high ends of the forecast. */
export function MeterBar({ meter: { used, limit, more } }: { meter: Meter }): VNode | null {
  const { low = 0, high = 0 } = more ?? {};
  if (limit === undefined && !more) return null;
  const whole = limit ?? used + high;
  const className = used >= whole ? 'bad' : used + low > whole || used > whole * 0.9 ? 'asks' : 'busy';
  return (
    <Bar
      parts={[
        [className, used],
        [`${className} likely`, low],
        [`${className} possible`, high - low],
      ]}
      whole={whole}
    />
  );
}
