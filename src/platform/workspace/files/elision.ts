import { UserError } from '../../../lib/user-error';

/** An edit that removes fewer lines than this is not checked. */
const MIN_LOST_LINES = 15;

/** Matches a line that is a comment, or a remark in brackets or after an ellipsis. */
const REMARK = /^\s*(\/\/|\{?\/\*|\*|#|<!--|--|;|%|"""|\.\.\.|…|[[(<]\s*(\.\.\.|…|rest\b))/i;
const LEFT_OUT = new RegExp(
  [
    String.raw`\b(rest|remainder) of\b`,
    String.raw`\b(unchanged|unmodified|omitted|truncated|for brevity|as before|same as (above|the original))\b`,
    String.raw`\b(remains?|stays?) the same\b`,
    String.raw`\b(existing|previous|original|remaining|other) (code|content|implementation|functions|methods|tests)\b`,
    '其余|不变|省略',
  ].join('|'),
  'i',
);

/** Throws if a rewrite drops many lines and adds a placeholder comment, such as "rest of the code", in their place. */
export function refuseElision(path: string, before: string, after: string): void {
  const [old, lines] = [before.split('\n'), after.split('\n')];
  const lost = old.length - lines.length;
  if (lost < MIN_LOST_LINES) return;
  const known = new Set(old.map((line) => line.trim()));
  const remark = lines.find((line) => REMARK.test(line) && LEFT_OUT.test(line) && !known.has(line.trim()));
  if (remark === undefined) return;
  throw new UserError(
    `${path} was not changed: it would lose ${lost} lines, and "${remark.trim().slice(0, 100)}" seems to stand for ` +
      'them. Use edit to change a part, or give the whole text. If they are meant to go, leave that comment out.',
  );
}
