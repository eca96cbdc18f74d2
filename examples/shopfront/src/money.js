/** "12.50" gives 1250. Anything but a plain amount gives NaN. */
export function toCents(decimal) {
  const match = /^(\d+)(?:\.(\d{1,2}))?$/.exec(decimal);
  return match ? Number(match[1]) * 100 + Number((match[2] ?? '').padEnd(2, '0')) : NaN;
}

/** 1250 gives "12.50". */
export function toDecimal(cents) {
  return (cents / 100).toFixed(2);
}
