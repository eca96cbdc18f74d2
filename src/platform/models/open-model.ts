import { type Clock, systemClock } from './clock';
import type { Connection } from './connection';
import type { EditorConnection } from './editor/editor-connection';
import { type Endpoint, endpointOf, type EndpointSettings } from './endpoint';
import type { Model } from './model';
import { type Track, withRetries } from './retry';
import { type StreamLimits, streamWatcher } from './stream-watch';

/** Kept per address and key, so that what one role learns about an endpoint applies to the others. */
const tracks = new Map<string, Track>();

/** Opens a model. No connection is made until the first request. */
export function openModel(
  settings: EndpointSettings,
  limits: StreamLimits & { outageSeconds: number },
  clock: Clock = systemClock,
): Model {
  const endpoint = endpointOf(settings);
  const policy = { endpoint, track: trackOf(endpoint), outageSeconds: limits.outageSeconds, clock };
  const watch = streamWatcher(limits, clock);
  let loading: Promise<Connection | EditorConnection> | undefined;
  // The connection is imported lazily, so that commands which call no model do not load the HTTP client.
  const connect = (): Promise<Connection | EditorConnection> =>
    (loading ??= endpoint.isEditors
      ? import('./editor/editor-connection').then(({ EditorConnection }) => new EditorConnection(endpoint, clock))
      : import('./connection').then(({ Connection }) => new Connection(endpoint)));
  return {
    name: endpoint.name,
    isEditors: endpoint.isEditors,
    window: async () => (await connect()).window.known(),
    async complete(request, call) {
      const connection = await connect();
      const reach = 'reach' in connection ? connection.reach.bind(connection) : undefined;
      return withRetries(
        () => watch(call, (stream) => connection.attempt(request, stream)),
        { ...policy, reach },
        call,
      );
    },
  };
}

function trackOf({ baseUrl, apiKey = '' }: Endpoint): Track {
  const name = `${baseUrl} ${apiKey}`;
  const track = tracks.get(name) ?? { hasAnswered: false };
  tracks.set(name, track);
  return track;
}
