import type { Options } from '../../../core/options';
import type { Scope } from '../../../core/plan';
import type { MissionHost } from '../client/routed-mission';
import type { RouterInput } from '../model/router-input';
import type { Triggers } from '../model/trigger-config';
import type { NewRouterEvent } from '../schema/events';
import type { Channel } from './channel';
import type { MissionWatcher } from './mission-watcher';
import type { RouterModels } from './router-models';

/** What the router's steps work with. */
export interface RouterContext {
  host: MissionHost;
  settings: Triggers;
  /** The options from the repository's config, which apply to every mission. */
  configured: Options;
  /** The options that the owner gave to `serve`, which override `configured`. */
  options: Partial<Options>;
  scope: Scope;
  machine?: string;
  models: RouterModels;
  channels: Channel[];
  watcher: MissionWatcher;
  /** Aborts when the router stops. */
  signal: AbortSignal;
  input: () => RouterInput;
  record(event: NewRouterEvent): void;
  warn(text: string): void;
}
