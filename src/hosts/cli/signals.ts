/** Returns a signal that aborts on Ctrl-C, shutdown or a closed terminal. A repeat ends the process at once. */
export function untilSignalled(reason?: Error): AbortSignal {
  const ending = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => ending.abort(reason));
  return ending.signal;
}
