import type { Delivery } from '../src/reports/dashboard/board';
import type { Request } from '../src/reports/dashboard/request';

const editor = acquireVsCodeApi();
// The editor brings back only a panel that has a state.
editor.setState({});

export function ask(request: Request): void {
  editor.postMessage(request);
}

/** Gives the way to stop listening. */
export function listen(take: (delivery: Delivery) => void): () => void {
  const listener = ({ origin, data }: MessageEvent<Delivery>): void => {
    if (origin === window.origin) take(data);
  };
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}
