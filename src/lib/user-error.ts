/**
 * An expected error: what a person or a model asked for cannot be done. The message tells them what happened, to what,
 * and what to do. Any other error is a fault in Longhaul or the machine.
 */
export class UserError extends Error {
  override readonly name = 'UserError';
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '')
    ? `The disk is full. Free some room on it. (${message})`
    : message;
}

/** Returns the `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
