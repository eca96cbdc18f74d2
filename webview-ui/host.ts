import type { Request } from '../src/reports/dashboard/request';
import type { HostMessage } from '../src/reports/dashboard/state';

const editor = acquireVsCodeApi();
// VS Code restores a panel after a reload only if the panel has saved some state.
editor.setState({});

export function postRequest(request: Request): void {
  editor.postMessage(request);
}

/** Subscribes to messages from the extension, and returns a function that unsubscribes. */
export function listen(onMessage: (message: HostMessage) => void): () => void {
  const listener = ({ origin, data }: MessageEvent<HostMessage>): void => {
    if (origin === window.origin) onMessage(data);
  };
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}
