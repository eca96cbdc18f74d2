import { codeBlock } from '../../../../lib/read-markdown';
import { oneLine } from '../../../../lib/text';
import { printable } from '../../../../lib/write-markdown';
import { writeGoal } from './goal';

const DEFAULT_TASK = 'Resolve what the outside events that started this mission describe.';
const SPECULATIVE_TASK =
  'Nobody has asked for this mission: it follows a hint that something is broken. Its work is kept only if a check of ' +
  'the contract is seen to fail on the present code, and to pass at the end. If that takes a new test, write the test ' +
  'first, run the check exactly as it is written, and change the code only after it has failed.';

/**
 * Prefixes each line with `| `, so that untrusted text cannot act as a label, a heading or the end of the quotation.
 */
export function quoteLines(text: string): string {
  return printable(text.replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n'))
    .split('\n')
    .map((line) => `| ${line}`.trimEnd())
    .join('\n');
}

/**
 * Writes the goal file for a mission that the router starts. `title` and `request` come from outside, so they are
 * quoted in such a way that no scope or exemption can be parsed from them.
 */
export function routedGoal({
  title,
  request,
  isAhead,
}: {
  title: string;
  request?: string;
  isAhead?: boolean;
}): string {
  const task = request?.trim()
    ? `The task:\n\n${codeBlock('text', quoteLines(request.trim()))}`
    : !isAhead && DEFAULT_TASK;
  return writeGoal({
    title: oneLine(printable(oneLine(title)), 100) || 'An outside request',
    text: [task, isAhead && SPECULATIVE_TASK].filter(Boolean).join('\n\n'),
    scope: { allow: [], forbid: [] },
  });
}
