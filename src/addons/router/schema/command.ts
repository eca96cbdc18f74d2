import * as z from 'zod';
import { ModelSettings } from '../../../core/models/settings';
import { Options } from '../../../core/options';
import { Scope } from '../../../core/plan';

/**
 * A message for the Inbox. The sender chooses `key`, so resending does not create a duplicate. `to` names an Inbox
 * thread, or a trigger or task in one.
 */
export const InboxMessage = z.object({ key: z.string(), text: z.string(), to: z.string().optional() });
export type InboxMessage = z.infer<typeof InboxMessage>;

/** A command that the CLI or the editor sends to a running router. */
export const RouterCommand = z.discriminatedUnion('type', [
  InboxMessage.extend({ type: z.literal('write') }),
  z.object({ type: z.literal('stop') }),
  /** Replaces the models and API keys that the router was started with. */
  z.object({ type: z.literal('use_models'), settings: ModelSettings }),
]);
export type RouterCommand = z.infer<typeof RouterCommand>;

/**
 * The input that starts a router. `options` and `scope` are the owner's, and apply to every mission. `variables` holds
 * the channels' environment variables.
 */
export const ServeRequest = z.object({
  settings: ModelSettings,
  options: Options.partial(),
  scope: Scope,
  /** The machine for tasks whose rule does not name one. */
  machine: z.string().optional(),
  variables: z.record(z.string(), z.string()),
});
export type ServeRequest = z.infer<typeof ServeRequest>;
