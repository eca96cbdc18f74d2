import * as z from 'zod';
import type { Translate } from '../lib/text';
import type { Mission } from './mission';

/**
 * Declares something that the owner can ask of a mission. The socket's schema and the runner's checks come from the
 * declaration, and so do a CLI subcommand and a palette command if it has `cli` and `palette`. It goes in its feature's
 * `model/commands.ts`, and its handler in `run/commands.ts`.
 */
export function ownerCommand<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  args: Shape,
  details: CommandDetails<z.output<z.ZodObject<NoInfer<Shape>>>> = {},
): CommandDeclaration<Type, z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape>> {
  const schema = z.object({ type: z.literal(type), ...args });
  return { ...(details as CommandDetails<Record<string, unknown>>), type, schema };
}

export interface CommandDeclaration<Type = string, Schema = z.ZodObject> extends CommandDetails<
  Record<string, unknown>
> {
  type: Type;
  schema: Schema;
}

/** The command that is sent for a declaration: its `type` and its arguments. */
export type CommandFor<Declaration extends CommandDeclaration> = z.output<Declaration['schema']>;

/**
 * By default a command waits for those before it. The runner then checks that the worktree still exists, repairs the
 * snapshots, and finishes an undo or redo that a crash interrupted. The flags make exceptions to that.
 */
interface CommandDetails<Args> {
  /** The command is refused once the mission is done. */
  needsWorkLeft?: boolean;
  /** The command is refused if its `question` argument names a question that is no longer open. */
  checksQuestion?: boolean;
  /** The command also runs when the mission's worktree has been removed. */
  allowsLostWorktree?: boolean;
  /** The command only records events, so it needs no snapshots and never waits for a remote machine. */
  journalOnly?: boolean;
  /** The runner neither checks nor repairs anything first. */
  skipsPreparation?: boolean;
  /** The command runs at once, without preparation, even while another command or the gate is running. */
  skipsQueue?: boolean;
  /** The editor starts no runner after this command, even if it leaves the mission free to go on. */
  startsNoRunner?: boolean;
  cli?: CliForm<Args> | CliForm<Args>[];
  palette?: PaletteForm<Args> | PaletteForm<Args>[];
}

/** The headings of `longhaul --help`, in order. */
export const HELP_GROUPS = [
  'Start a mission',
  'Follow it',
  'Keep several',
  'Steer it',
  'Review its work',
  'Scope and proof',
  'On a server',
  'Start missions from events',
  'When it struggles',
] as const;

/** How a subcommand appears in the CLI's help. */
export interface CliHelp {
  /** The name and the operands, such as `waive <assertion> <reason>`. */
  usage: string;
  description: string;
  group: (typeof HELP_GROUPS)[number];
  /** The subcommand of the same group that this one is listed after. By default, they are in the order of adding. */
  after?: string;
  /** Each example is what follows `longhaul NAME`. */
  examples?: string[];
}

/**
 * A subcommand that sends the command and prints its outcome. Each operand of `usage` fills the argument of the same
 * name. `[id]` is the mission; without it, the subcommand takes `--mission`. `[id] "text"` is a text that the mission's
 * id may precede. `<path>` and `<path...>` are made relative to the folder that the mission works in.
 */
export interface CliForm<Args> extends CliHelp {
  alias?: string;
  /** The argument that an operand fills, where their names differ. */
  operands?: Record<string, keyof Args & string>;
  /** The arguments that are given as options, each with its description. A boolean becomes a flag, and a `FileList` is repeatable. */
  options?: { [Name in keyof Args]?: string };
  /** Arguments that this subcommand always sends. */
  fixed?: Partial<Args>;
}

/** How an editor command appears in package.json. Run `npm run manifest` after changing one. */
export interface PaletteEntry {
  /** In English. The Chinese goes in package.nls.zh-cn.json, under `command.ID`. */
  title: string;
  /** A codicon's name, for menus that show the command as a button. */
  icon?: string;
  /** A VS Code `when` clause (see hosts/vscode/views/context-keys.ts). Without one, the palette always offers it. */
  when?: string;
}

/** The `when` clauses that many commands share. */
export const WHEN = {
  hasMission: 'longhaul.hasMission',
  hasWorkLeft: 'longhaul.hasMission && longhaul.state != done',
  hasSlices: 'longhaul.hasSlices',
  /** For a command that only menus offer. */
  never: 'false',
} as const;

/** An editor command that asks for the arguments, sends the command to the mission on show, and shows its outcome. */
export interface PaletteForm<Args> extends PaletteEntry {
  /** The command's id, without `longhaul.`. */
  id: string;
  /** Throws a UserError if the mission would refuse the command, so that the owner is not asked for arguments in vain. */
  check?: (mission: Mission, t: Translate) => void;
  /** How to get each argument, in the order of asking. If the owner cancels one, nothing is sent. */
  ask?: { [Name in keyof Args]?: (context: AskContext<Args>) => Prompt<Args[Name]> };
  /** Arguments that this command always sends. */
  fixed?: Partial<Args>;
  /** The outcome is not shown, because the views make it plain. */
  quiet?: boolean;
  /** The command only requests work, and the owner is notified when this result of it arrives. */
  awaits?: AwaitedResult;
}

/** A compaction's result is the context check that follows it. */
export type AwaitedResult = 'compaction' | 'answers' | 'advice';

export interface AskContext<Args> {
  mission: Mission;
  t: Translate;
  /** What a menu, a button or a key binding passed to the editor command. It may be anything. */
  given: unknown;
  /** The arguments that were asked for before this one. */
  args: Partial<Args>;
}

/** A value that is known already, a choice from a list, or a line of text. */
export type Prompt<Value> = { value: Value } | ChoicePrompt<Value> | (string extends Value ? TextPrompt : never);

export interface ChoicePrompt<Value> {
  title: string;
  placeHolder?: string;
  choices: { label: string; description?: string; value: Value }[];
}

export interface TextPrompt {
  title: string;
  prompt: string;
  placeHolder?: string;
  /** What an empty answer means. Without it, an empty answer cancels. */
  fallback?: string;
  /** The text, if the caller has supplied it, in which case nothing is asked. */
  given?: string;
  /** The key under which the text is kept until it is sent. By default there is one for each mission and argument. */
  draft?: string;
}
