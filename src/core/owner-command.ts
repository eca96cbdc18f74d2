import * as z from 'zod';
import { DeliveredEvent, Route } from '../addons/threads/schema/route';
import { Review } from '../features/review/schema/review';
import { RecoveryAction } from '../features/supervision/schema/patrol-events';
import { Role } from './conversation';
import { ModelSettings } from './models/settings';
import { Options } from './options';
import { Scope } from './plan';
import { FileChange } from './snapshot';

export const MAX_MESSAGE_LENGTH = 20_000;

const question = z.number().optional();
const paths = z.array(z.string()).min(1).max(1000);
/** Changes nothing, and answers with what would change. */
const preview = z.boolean().optional();
/** The id of the preview that the owner said yes to. The command is refused if it would now do anything else. */
const shown = z.string().optional();

/**
 * What a host asks of a mission. `question` is the `seq` of the question that the owner was shown. Paths are
 * relative to the folder that the mission works in. A slice is named by its id, or by its feature's.
 */
export const OwnerCommand = z.discriminatedUnion('type', [
  /** `options` are chosen along with the plan. `always` allows such commands from now on. */
  z.object({
    type: z.literal('approve'),
    question,
    options: Options.pick({ provisional: true, askCommands: true }).partial().optional(),
    always: z.boolean().optional(),
  }),
  /** `undo` is for a slice under review: it is rewound, rather than revised. */
  z.object({ type: z.literal('reject'), question, text: z.string(), undo: z.boolean().optional() }),
  z.object({ type: z.literal('say'), text: z.string() }),
  z.object({ type: z.literal('pause') }),
  z.object({ type: z.literal('stop') }),
  z.object({ type: z.literal('compact'), now: z.boolean().optional() }),
  z.object({ type: z.literal('ask_questions') }),
  /** Takes a rung of the ladder now. `text` is what to advise on. `role` and `model` are for a reassignment. */
  z.object({
    type: z.literal('recover'),
    rung: RecoveryAction.extract(['restart', 'advisor', 'committee', 'reassign']),
    text: z.string().optional(),
    role: Role.optional(),
    model: z.string().optional(),
  }),
  /** With no slice, the one that waits for its review, or else the latest. */
  z.object({
    type: z.literal('review'),
    question,
    shown,
    ...Review.omit({ edits: true }).partial({ slice: true }).shape,
  }),

  /** `shown` is the assertion as the owner saw it, as JSON. */
  z.object({ type: z.literal('waive'), assertion: z.string(), reason: z.string(), shown: z.string().optional() }),
  /** Takes in the plan as it now stands in its files. */
  z.object({ type: z.literal('amend') }),
  /** These tests failed before the mission, and are not to be held against a check. */
  z.object({ type: z.literal('exclude'), tests: z.array(z.string()).min(1) }),

  /** Adds to the allowed and the forbidden list. */
  z.object({ type: z.literal('change_scope'), scope: Scope }),
  /** Makes an exception for these paths, which accepts any change of them that is still there. */
  z.object({ type: z.literal('allow'), paths }),
  /** Takes back changes outside the scope that are still there. */
  z.object({ type: z.literal('revert'), question, paths }),
  /** Puts back what the fence undid after this command, and allows its paths. */
  z.object({ type: z.literal('accept'), evidence: z.string() }),

  /** `rewind` undoes every later slice too. `force` also overwrites later edits that are in the way. */
  z.object({
    type: z.literal('undo'),
    slice: z.string().optional(),
    rewind: z.boolean(),
    force: z.boolean().optional(),
    preview,
    shown,
  }),
  z.object({ type: z.literal('redo'), preview, shown }),
  /** Brings back the backup with this id, or the latest of each file at this path. `as` puts it beside the file. */
  z.object({ type: z.literal('restore'), backup: z.string(), as: z.string().optional(), preview, shown }),
  /** Brings a worktree's result to the owner's folder. `remove` then removes the worktree. */
  z.object({ type: z.literal('apply'), remove: z.boolean().optional(), preview, shown }),
  /** With no name, a routed mission's proven tree goes on its own branch. */
  z.object({ type: z.literal('commit'), branch: z.string().optional() }),
  /** Brings a branch into the mission's worktree: its target, or else the one that the owner's folder is on. */
  z.object({ type: z.literal('merge'), branch: z.string().optional() }),
  z.object({ type: z.literal('push') }),
  /** Only checks and repairs the snapshots, as every command that needs them does first. */
  z.object({ type: z.literal('repair') }),
  /** Stops the mission, and removes its worktree and its own branch. `digest` is that of the preview which the owner confirmed. */
  z.object({ type: z.literal('discard'), reason: z.string(), preview, digest: z.string().optional() }),

  /** These three are the router's. */
  z.object({ type: z.literal('deliver'), ...DeliveredEvent.shape }),
  z.object({
    type: z.literal('budget'),
    budget: Options.pick({ maxTokens: true, maxSteps: true, maxMinutes: true }).partial(),
  }),
  z.object({ type: z.literal('overlap'), mission: z.string(), paths }),

  /** The editor is saving this file, so a change to it is the owner's even while an agent's command runs. */
  z.object({ type: z.literal('report_save'), path: z.string() }),
  /** All files with unsaved typing in one window. The report lapses after UNSAVED_LAPSE_MS unless it is repeated. */
  z.object({ type: z.literal('report_unsaved'), window: z.string(), paths: z.array(z.string()) }),
  /** All errors in this file that the editor did not show before the mission changed it. Lines count from 1. */
  z.object({
    type: z.literal('report_errors'),
    path: z.string(),
    errors: z.array(z.object({ line: z.number(), message: z.string() })),
  }),
]);
export type OwnerCommand = z.infer<typeof OwnerCommand>;

export type CommandOf<Type extends OwnerCommand['type']> = Extract<OwnerCommand, { type: Type }>;

export const UNSAVED_LAPSE_MS = 60_000;

/** What changed between two trees, or would. `conflicts` are files whose later edits are in the way. */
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

/** What came of a command. `text` is for the owner. */
export const Outcome = z.object({
  text: z.string(),
  preview: Preview.optional(),
  digest: z.string().optional(),
  /** The command was carried out, but the owner may not have meant it so. */
  warnings: z.array(z.string()).optional(),
});
export type Outcome = z.infer<typeof Outcome>;

/** The one method of a runner's socket. It takes the lock's token and a command. */
export const COMMAND_METHOD = 'command';

export const CommandReply = z.union([Outcome, z.object({ refusal: z.string() })]);
export type CommandReply = z.infer<typeof CommandReply>;

const Settings = { options: Options.partial(), scope: Scope };

/** What a runner is started for. Paths of files are absolute; `text` stands in for a goal file's content. */
export const Launch = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('start'),
    route: Route.optional(),
    goal: z.object({ path: z.string().optional(), text: z.string().optional() }),
    contract: z.string().optional(),
    features: z.string().optional(),
    worktree: z.boolean().optional(),
    /** The name of the machine that has the code. */
    machine: z.string().optional(),
    ...Settings,
  }),
  /** `revives`: the router saw work due and no runner, so a halt that has come since then stands. */
  z.object({ type: z.literal('resume'), id: z.string(), revives: z.boolean().optional(), ...Settings }),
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
