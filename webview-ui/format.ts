import { t } from '@vscode/l10n';

const { lang } = document.documentElement;
const COMPACT = new Intl.NumberFormat(lang, { notation: 'compact', maximumSignificantDigits: 3 });
const PERCENT = new Intl.NumberFormat(lang, { style: 'percent' });
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const MINUTE = new Intl.DateTimeFormat(lang, CLOCK);
const SECOND = new Intl.DateTimeFormat(lang, { ...CLOCK, second: '2-digit' });
const DAY = new Intl.DateTimeFormat(lang, { ...CLOCK, month: 'short', day: 'numeric' });

export function count(value: number): string {
  return COMPACT.format(value);
}

export function percent(part: number, whole: number): string {
  if (part > 0 && part < whole / 100) return `< ${PERCENT.format(0.01)}`;
  return whole > 0 ? PERCENT.format(part / whole) : '–';
}

/** Formats a cost, which is in US dollars. */
export function cost(value: number): string {
  return `$${value.toLocaleString(lang, { minimumFractionDigits: 2, maximumFractionDigits: value < 0.01 ? 4 : 2 })}`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return t('{0} s', Math.round(seconds));
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return t('{0} min', minutes);
  return minutes % 60 === 0 ? t('{0} h', minutes / 60) : t('{0} h {1} min', Math.floor(minutes / 60), minutes % 60);
}

/** Formats a time. The date is included unless it is today or `withSeconds` is set. */
export function time(at: number, withSeconds = false): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return (withSeconds ? SECOND : isToday ? MINUTE : DAY).format(at);
}
