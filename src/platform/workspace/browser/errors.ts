import { stripVTControlCharacters } from 'node:util';
import { messageOf, UserError } from '../../../lib/user-error';

const OBSTACLE = /element is not \w+|element is outside of the viewport|<.*intercepts pointer events/g;

/** Reduces a Playwright error, which includes a log of every attempt, to one line. */
export function errorSummary(error: unknown): string {
  if (error instanceof UserError) return error.message;
  const message = stripVTControlCharacters(messageOf(error));
  const [first = ''] = message.replace(/^\w+\.\w+: (Error: )*/, '').split('\n');
  if (!first.startsWith('Timeout')) return first;
  const obstacle = message.match(OBSTACLE)?.at(-1);
  return obstacle ? `It could not be done: ${obstacle}.` : 'It did not finish in time.';
}
