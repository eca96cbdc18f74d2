/** Aborted by Ctrl-C, a shutdown or a closed terminal. The same signal a second time ends the process at once. */
export function untilSignalled(reason?: Error): AbortSignal {
  const ending = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => ending.abort(reason));
  return ending.signal;
}
