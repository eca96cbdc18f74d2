import type { VNode } from 'preact';
import type { Meter } from '../src/reports/dashboard/board';

/** It only pictures the figures beside it. Each part has a class and an amount. */
export function Bar({ parts, whole }: { parts: [string, number][]; whole: number }): VNode {
  return (
    <div class="bar" aria-hidden="true">
      {parts.map(
        ([look, amount]) =>
          amount > 0 && <span key={look} class={look} style={{ width: `${(100 * amount) / whole}%` }} />,
      )}
    </div>
  );
}

/** What is used of a budget, and then the low and the high end of the forecast. */
export function MeterBar({ meter: { used, limit, more } }: { meter: Meter }): VNode | null {
  const { low = 0, high = 0 } = more ?? {};
  if (limit === undefined && !more) return null;
  const whole = limit ?? used + high;
  const look = used >= whole ? 'bad' : used + low > whole || used > whole * 0.9 ? 'asks' : 'busy';
  return (
    <Bar
      parts={[
        [look, used],
        [`${look} likely`, low],
        [`${look} possible`, high - low],
      ]}
      whole={whole}
    />
  );
}
