import * as z from 'zod';
import { GivenServer } from '../addons/mcp/schema/given-server';
import { Route } from '../addons/threads/schema/route';
import { ModelSettings } from './models/settings';
import { Options } from './options';
import { Scope } from './plan';
import { FileChange } from './snapshot';

export const MAX_MESSAGE_LENGTH = 20_000;

/** Paths in a command are relative to the folder that the mission works in. */
export const PathList = z.array(z.string()).min(1).max(1000);

/** Absolute paths of files on the owner's machine. */
export const FileList = z.array(z.string());

/** The numbers of some of a question's items. */
export const ItemList = z.array(z.number());

/** The arguments of a command that can answer a question. */
export const ANSWER_ARGS = {
  /** The `seq` of the question that the owner was shown. */
  question: z.number().optional(),
};

/** The arguments of a command that the owner can preview. */
export const PREVIEW_ARGS = {
  /** Changes nothing, and replies with what would change. */
  preview: z.boolean().optional(),
  /** The id of the preview that the owner confirmed. The command is refused if it would now do anything else. */
  shown: z.string().optional(),
};

/** How long the runner believes an editor's report of unsaved files. */
export const UNSAVED_LAPSE_MS = 60_000;

/** The changes that a command makes to files, or would make. `conflicts` are files with later edits in the way. */
export const Preview = z.object({
  /** The same for two previews that have the same effect. */
  id: z.string(),
  from: z.string(),
  to: z.string(),
  changes: z.array(FileChange),
  conflicts: z.array(z.string()),
  /** Files that stay as they are, because no copy of the wanted version was kept. */
  lost: z.array(z.string()),
});
export type Preview = z.infer<typeof Preview>;

/** The result of a command. `text` is shown to the owner. */
export const Outcome = z.object({
  text: z.string(),
  preview: Preview.optional(),
  digest: z.string().optional(),
  /** Signs that the command, though carried out, may not be what the owner meant, such as a mistyped path. */
  warnings: z.array(z.string()).optional(),
});
export type Outcome = z.infer<typeof Outcome>;

/** The one method of a runner's socket. It takes the lock's token and a command. */
export const COMMAND_METHOD = 'command';

export const CommandReply = z.union([Outcome, z.object({ refusal: z.string() })]);
export type CommandReply = z.infer<typeof CommandReply>;

const Settings = { options: Options.partial(), scope: Scope };

/** What a new runner is to do. File paths are absolute. The goal is given as a file's `path` or as `text`. */
export const Launch = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('start'),
    route: Route.optional(),
    goal: z.object({ path: z.string().optional(), text: z.string().optional() }),
    images: FileList.optional(),
    contract: z.string().optional(),
    features: z.string().optional(),
    /** The folder or file of another tool's plan. */
    plan: z.string().optional(),
    /** The finished mission that this one follows. */
    after: z.string().optional(),
    /** The ACP session that starts the mission, and can load it again by this id. */
    session: z.string().optional(),
    worktree: z.boolean().optional(),
    /** The folder that the owner is in. */
    folder: z.string().optional(),
    /** The name of the machine that has the code. */
    machine: z.string().optional(),
    ...Settings,
  }),
  /** The router sets `revives` when it replaces a missing runner. If the mission has halted since, it stays halted. */
  z.object({ type: z.literal('resume'), id: z.string(), revives: z.boolean().optional(), ...Settings }),
]);
export type Launch = z.infer<typeof Launch>;

/** What a detached runner reads on standard input, and the one line that it answers with. */
export const LaunchRequest = z.object({
  launch: Launch,
  settings: ModelSettings,
  servers: z.array(GivenServer).optional(),
});
export type LaunchRequest = z.infer<typeof LaunchRequest>;

export const LaunchReply = z.union([
  z.object({ id: z.string(), notices: z.array(z.string()) }),
  z.object({ refusal: z.string() }),
]);
export type LaunchReply = z.infer<typeof LaunchReply>;
