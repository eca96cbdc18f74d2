import { MAX_MESSAGE_LENGTH } from '../core/owner-command';
import { UserError } from '../lib/user-error';

/** Returns a text from the owner, trimmed. Throws a UserError if it is empty or too long. */
export function checkedText(text: string): string {
  if (!text.trim()) throw new UserError('The text is empty.');
  if (text.length > MAX_MESSAGE_LENGTH) {
    throw new UserError(
      `The text is over the limit of ${MAX_MESSAGE_LENGTH} characters. Put it in a file, and name that.`,
    );
  }
  return text.trim();
}
