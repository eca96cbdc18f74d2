import * as z from 'zod';
import { ModelSettings } from './model-settings';
import { Options } from './options';
import { Scope } from './plan';

export const MAX_MESSAGE_LENGTH = 20_000;

/** What a host asks of a mission. `question` is the `seq` of the question that the owner was shown. */
export const OwnerCommand = z.discriminatedUnion('type', [
  z.object({ type: z.literal('approve'), question: z.number().optional() }),
  z.object({ type: z.literal('reject'), question: z.number().optional(), text: z.string() }),
  z.object({ type: z.literal('say'), text: z.string() }),
  z.object({ type: z.literal('pause') }),
  z.object({ type: z.literal('stop') }),
  /** The editor is saving this file, so a change to it is the owner's even while an agent's command runs. */
  z.object({ type: z.literal('report_save'), path: z.string() }),
]);
export type OwnerCommand = z.infer<typeof OwnerCommand>;

/** The one method of a runner's socket. It answers with the refusal's message, or null. */
export const COMMAND_METHOD = 'command';

const Settings = { options: Options.partial(), scope: Scope };

/** What a runner is started for. Paths of files are absolute; `text` stands in for a goal file's content. */
export const Launch = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('start'),
    goal: z.object({ path: z.string().optional(), text: z.string().optional() }),
    contract: z.string().optional(),
    features: z.string().optional(),
    ...Settings,
  }),
  z.object({ type: z.literal('resume'), id: z.string(), ...Settings }),
]);
export type Launch = z.infer<typeof Launch>;

/** What a detached runner reads on standard input, and the one line that it answers with. */
export const LaunchRequest = z.object({ launch: Launch, settings: ModelSettings });
export type LaunchRequest = z.infer<typeof LaunchRequest>;

export const LaunchReply = z.union([
  z.object({ id: z.string(), notices: z.array(z.string()) }),
  z.object({ refusal: z.string() }),
]);
export type LaunchReply = z.infer<typeof LaunchReply>;
