import * as z from 'zod';
import { asModelName } from '../addons/acp/schema/agents';
import { McpChoice } from '../addons/mcp/schema/events';
import { Hook } from '../features/hooks/schema/hook';
import type { Role } from './conversation';
import { SecretName } from './withheld';

export const MIN_WINDOW = 2000;
/** The context window of a model of which nothing is known. */
export const DEFAULT_WINDOW = 128_000;
/** The `defaultMaxCost` of a new mission, in US dollars. */
export const DEFAULT_MAX_COST = 50;
/** The default `maxTokens` if a model charges an unknown price. At a mid-priced model's rates, it costs about as much. */
export const UNPRICED_MAX_TOKENS = 40_000_000;

const count = z.number().int().positive();
/** Timers hold at most 2^31 milliseconds. */
const seconds = z.number().positive().max(2_000_000);

/** A model's price per million tokens, in US dollars. */
export const Price = z.object({
  input: z.number().nonnegative(),
  cached: z.number().nonnegative().optional(),
  /** The price of input that is written to the prompt cache. */
  written: z.number().nonnegative().optional(),
  output: z.number().nonnegative(),
});
export type Price = z.infer<typeof Price>;

/** A mission's options. They are stored in its journal, so never rename one. */
export const Options = z.object({
  yes: z.boolean(),
  fence: z.enum(['enforce', 'flag']),
  sandbox: z.enum(['auto', 'off', 'required']),
  /** Whether the mission goes on while its first slice waits for the owner's review. */
  provisional: z.boolean(),
  /** Whether an agent's command outside the safe list waits for the owner, when there is no sandbox. */
  askCommands: z.boolean(),
  /** Prefixes of commands that the owner has allowed, such as `npm test` or `git stash`. */
  allowCommands: z.array(z.string().trim().min(1)),
  /** Folders outside the repository that the owner lets sandboxed commands write. */
  allowWrite: z.array(z.string()).optional(),
  /** The credential stores and variables that the owner has passed on to commands. */
  allowSecrets: z.array(SecretName),
  /** The hosts that sandboxed commands may reach, as `readHost` spells them. */
  allowHosts: z.array(z.string()).optional(),
  /** The hosts that the outside agent itself needs. Without any, its network is open. */
  agentHosts: z.array(z.string()).optional(),
  /** Globs of secret files besides the usual ones. `!glob` takes a file off the list. */
  secrets: z.array(z.string().trim().min(1)),
  /** Globs of ignored files to copy into a new worktree. */
  copy: z.array(z.string().trim().min(1)),
  snapshotMegabytes: z.number().positive(),
  /** The outside agent that does the slices: a preset's name, or a command that speaks the Agent Client Protocol. */
  agent: z.string().trim().min(1).optional(),
  /** The outside agents that are Master and Acceptance, in the same form. */
  agentMaster: z.string().trim().min(1).optional(),
  agentAcceptance: z.string().trim().min(1).optional(),
  /** The MCP servers whose tools Development gets. */
  mcp: z.array(McpChoice).optional(),
  /** The owner's figure for the context window. Without it, the models' servers and the catalogue decide. */
  contextWindow: z.number().int().min(MIN_WINDOW).optional(),
  /** The most tokens in one reply of a model, with its reasoning. */
  outputTokens: count.optional(),
  /** Between slices, a context is compacted once it exceeds this share of the window, or `compactTokens`. */
  compactShare: z.number().min(0).max(1),
  compactTokens: z.number().int().nonnegative(),
  /** How long an agent waits for a command to which it gave no timeout. The command then goes to the background. */
  backgroundSeconds: seconds,
  /** The working time between Master's checks for drift. 0 turns them off. */
  driftMinutes: z.number().nonnegative(),
  /** Whether independent features go on while one waits for the owner. */
  workAhead: z.boolean(),
  streamIdleSeconds: seconds,
  firstByteSeconds: seconds,
  /** How long a model that has answered before may be unavailable before the mission pauses. */
  outageSeconds: seconds,
  /** The default timeout of an agent's command. */
  commandSeconds: seconds,
  /** The timeout of a check or a project command, and the longest that an agent can ask for. */
  checkSeconds: seconds,
  maxMinutes: z.number().positive(),
  maxSteps: count,
  maxTokens: count,
  maxCost: z.number().positive().optional(),
  /** The cap that holds if the owner has set none. Unlike theirs, it allows models with no price. 0.1.0 stored none. */
  defaultMaxCost: z.number().positive().optional(),
  maxFixRounds: z.number().int().nonnegative(),
  /** Keyed by model name. */
  prices: z.record(z.string(), Price),
  /** Whether Acceptance checks that the docs were updated with the change. */
  docs: z.boolean(),
  /** The share of the working time that may go to taking hunks back, to see whether a test fails. 0 turns that off. */
  hunkShare: z.number().min(0).max(1),
  hooks: z.array(Hook),
  keepAwake: z.boolean(),
  /** Whether git sees the missions' files under `.agent/`. By default, only if it tracks some already. */
  shareMissions: z.boolean().optional(),
});
export type Options = z.infer<typeof Options>;

/** The options that give a role to an outside agent. They outrank the model settings. */
export type AgentOptions = Pick<Options, 'agent' | 'agentMaster' | 'agentAcceptance'>;

/** Returns the agent that the options choose for this role, as a model's name. */
export function chosenAgent(options: AgentOptions, role: Role): string | undefined {
  const agent = { master: options.agentMaster, development: options.agent, acceptance: options.agentAcceptance }[role];
  return agent && asModelName(agent);
}

export const DEFAULT_OPTIONS: Options = {
  yes: false,
  fence: 'enforce',
  sandbox: 'auto',
  provisional: false,
  askCommands: false,
  allowCommands: [],
  allowSecrets: [],
  secrets: [],
  copy: [],
  snapshotMegabytes: 2048,
  compactShare: 0.5,
  compactTokens: 80_000,
  backgroundSeconds: 120,
  driftMinutes: 30,
  workAhead: true,
  streamIdleSeconds: 60,
  firstByteSeconds: 1200,
  outageSeconds: 900,
  commandSeconds: 600,
  checkSeconds: 3600,
  maxMinutes: 480,
  maxSteps: 5000,
  maxTokens: 200_000_000,
  maxFixRounds: 5,
  prices: {},
  docs: true,
  hunkShare: 0.2,
  hooks: [],
  keepAwake: true,
};

/** Returns the bytes that a mission's snapshots may take. */
export function snapshotQuotaOf({ snapshotMegabytes }: Options): number {
  return snapshotMegabytes * 2 ** 20;
}
