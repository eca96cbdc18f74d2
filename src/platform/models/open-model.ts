import { type Clock, systemClock } from './clock';
import type { Connection } from './connection';
import type { EditorConnection } from './editor/editor-connection';
import { type Endpoint, endpointOf, type EndpointSettings } from './endpoint';
import { ImageSupport } from './image-support';
import type { Model } from './model';
import { type EndpointHistory, withRetries } from './retry';
import { type StreamLimits, streamWatcher } from './stream-watch';

/** Kept per address and key, so that what one role learns about an endpoint applies to the others. */
const histories = new Map<string, EndpointHistory>();
/** Kept per address and model, so that a model refuses images once, whichever roles it plays. */
const imageSupports = new Map<string, ImageSupport>();

/** Opens a model. No connection is made until the first request. */
export function openModel(
  settings: EndpointSettings,
  limits: StreamLimits & { outageSeconds: number },
  clock: Clock = systemClock,
): Model {
  const endpoint = endpointOf(settings);
  const policy = { endpoint, history: historyOf(endpoint), outageSeconds: limits.outageSeconds, clock };
  const watch = streamWatcher(limits, clock);
  const images = imageSupportOf(endpoint);
  let loading: Promise<Connection | EditorConnection> | undefined;
  // The connection is imported lazily, so that commands which call no model do not load the HTTP client.
  const connect = (): Promise<Connection | EditorConnection> =>
    (loading ??= endpoint.isEditorModel
      ? import('./editor/editor-connection').then(({ EditorConnection }) => new EditorConnection(endpoint, clock))
      : import('./connection').then(({ Connection }) => new Connection(endpoint)));
  return {
    name: endpoint.name,
    isEditorModel: endpoint.isEditorModel,
    window: async () => (await connect()).window.known(),
    async complete(request, call) {
      const connection = await connect();
      const waitUntilAvailable =
        'waitUntilAvailable' in connection ? connection.waitUntilAvailable.bind(connection) : undefined;
      return withRetries(
        () => images.attempt(request, call, (sent) => watch(call, (stream) => connection.attempt(sent, stream))),
        { ...policy, waitUntilAvailable },
        call,
      );
    },
  };
}

function historyOf({ baseUrl, apiKey = '' }: Endpoint): EndpointHistory {
  const name = `${baseUrl} ${apiKey}`;
  const history = histories.get(name) ?? { hasAnswered: false };
  histories.set(name, history);
  return history;
}

function imageSupportOf({ baseUrl, model }: Endpoint): ImageSupport {
  const name = `${baseUrl} ${model}`;
  const support = imageSupports.get(name) ?? new ImageSupport();
  imageSupports.set(name, support);
  return support;
}
