/**
 * Returns the call's result, or undefined if it throws. It is meant for synchronous file calls, which the hot paths use
 * because passing a call to the thread pool costs several times as much as the call itself.
 */
export function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}
