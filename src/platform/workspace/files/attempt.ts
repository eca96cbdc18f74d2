/**
 * Undefined when the call fails. The file calls on the path of each step are synchronous, because handing one to
 * another thread costs several times as much as the call.
 */
export function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}
