import { type Command, InvalidArgumentError, Option } from 'commander';
import type * as z from 'zod';
import { withMcpOptions } from '../../addons/mcp/cli';
import { readHost } from '../../core/hosts';
import { DEFAULT_MAX_COST, DEFAULT_OPTIONS, Options, UNPRICED_MAX_TOKENS } from '../../core/options';
import type { Scope } from '../../core/plan';
import { BUDGET_EXAMPLES, BUDGETS, readAmount } from '../../core/spending/limits';
import { SECRET_NAME_RULE, SecretName } from '../../core/withheld';
import { scopePath } from '../../features/scope/cli/scope-path';
import { UserError } from '../../lib/user-error';
import type { Repository } from '../../platform/workspace/repository';
import { allowWriteOption } from './allow-write-option';

export interface RunFlags extends Partial<Omit<Options, 'mcp'>> {
  mcp?: Options['mcp'] | false;
  allow?: string[];
  forbid?: string[];
  allowCommand?: string[];
  allowSecret?: string[];
  allowHost?: string[];
  agentHost?: string[];
  worktree?: boolean;
  machine?: string;
  detach?: boolean;
  json?: boolean;
}

type NumberKey = keyof Options & `${'max' | 'context' | 'output' | 'compact' | 'stream'}${string}`;

/** Adds the options that `run` and `resume` share. */
export function withRunOptions(command: Command): Command {
  return withMissionOptions(command)
    .option('--detach', 'run in the background, and return at once')
    .option('--json', 'print one event a line');
}

/** Adds the options that shape a mission. None has a default here, so that `resume` keeps earlier values. */
export function withMissionOptions(command: Command): Command {
  const collect = (glob: string, earlier: string[] = []): string[] => [...earlier, glob];
  return withAgentOptions(withMcpOptions(command))
    .option('--allow <glob>', 'a path that may change; repeatable', collect)
    .option('--forbid <glob>', 'a path that must not change; repeatable', collect)
    .option('-y, --yes', "approve the plan and the first slice, and let Master's assumptions stand")
    .option('--provisional', 'go on while the first slice waits for your review')
    .option('--worktree', 'work in a new git worktree, from your uncommitted work; not for resume')
    .option('--machine <name>', 'work on the code of another machine, which your machines.yaml names')
    .option('--copy <glob>', 'an ignored file that the worktree gets too; repeatable', collect)
    .option('--ask-commands', 'with no sandbox, ask before a command outside the safe list')
    .option('--allow-command <start>', 'allow commands that begin so, such as "git stash"; repeatable', collect)
    .option('--allow-host <host>', 'a host that commands may reach, or "*" for all; repeatable', collect)
    .addOption(allowWriteOption())
    .addOption(allowSecretOption())
    .option('--keep-awake', 'keep the machine from sleeping while the mission works (the default)')
    .option('--no-keep-awake', 'let the machine sleep')
    .option(
      '--agent-host <host>',
      "a host of an outside agent's model service; closes the rest to it; repeatable",
      collect,
    )
    .addOption(
      new Option('--fence <mode>', 'revert forbidden changes (the default), or only flag them').choices(
        Options.shape.fence.options,
      ),
    )
    .addOption(
      new Option('--sandbox <mode>', 'run commands in an OS sandbox; by default, if there is one').choices(
        Options.shape.sandbox.options,
      ),
    )
    .addOption(
      numberOption(
        '--context-window <tokens>',
        'contextWindow',
        "the model's window; by default, from its server or the catalogue",
      ),
    )
    .addOption(numberOption('--output-tokens <n>', 'outputTokens', 'the most tokens in one reply of a model'))
    .addOption(numberOption('--compact-tokens <n>', 'compactTokens', 'between slices, compact above this many tokens'))
    .addOption(
      numberOption('--compact-share <n>', 'compactShare', 'also compact above this share of the window, from 0 to 1'),
    )
    .addOption(
      numberOption('--stream-idle-seconds <n>', 'streamIdleSeconds', 'abort a reply that sends nothing for this long'),
    )
    .addOption(numberOption('--max-minutes <n>', 'maxMinutes', 'pause after this much working time, such as 90 or 2h'))
    .addOption(numberOption('--max-steps <n>', 'maxSteps', 'pause after this many model requests'))
    .addOption(
      numberOption(
        '--max-tokens <n>',
        'maxTokens',
        `pause after this many tokens, such as 20M; by default ${UNPRICED_MAX_TOKENS / 1e6}M if a hosted model has no known price`,
      ),
    )
    .addOption(
      numberOption('--max-cost <n>', 'maxCost', `pause at this cost in US dollars (default: ${DEFAULT_MAX_COST})`),
    )
    .addOption(
      numberOption('--max-fix-rounds <n>', 'maxFixRounds', 'fixes for one milestone before the mission is blocked'),
    );
}

export function numberOption(flags: string, key: NumberKey, help: string): Option {
  const fallback = DEFAULT_OPTIONS[key] === undefined ? '' : ` (default: ${DEFAULT_OPTIONS[key]})`;
  return new Option(flags, `${help}${fallback}`).argParser((text) => numberFor(key, text));
}

export function allowSecretOption(): Option {
  const help = 'give commands this withheld variable or store, such as DATABASE_URL or ssh; repeatable';
  return new Option('--allow-secret <name>', help).argParser((name: string, earlier: string[] = []) => {
    // The parser's own message would repeat the argument, which may be the secret itself.
    if (!SecretName.safeParse(name).success) throw new UserError(`--allow-secret takes ${SECRET_NAME_RULE}.`);
    return [...earlier, name];
  });
}

export function withAgentOptions(command: Command): Command {
  return command
    .option('--agent <name-or-command>', 'let an outside agent be Development, and any role that has no model')
    .option('--agent-master <name-or-command>', 'let an outside agent be Master')
    .option('--agent-acceptance <name-or-command>', 'let an outside agent be Acceptance');
}

export function settingsIn(flags: RunFlags, { root }: Repository): { options: Partial<Options>; scope: Scope } {
  const { allow = [], forbid = [], allowCommand, copy } = flags;
  if ([...(allowCommand ?? []), ...(copy ?? [])].some((text) => !text.trim())) {
    throw new UserError('--allow-command and --copy cannot be empty.');
  }
  if ([flags.agent, flags.agentMaster, flags.agentAcceptance].some((agent) => agent?.trim() === ''))
    throw new UserError("An agent's name or command cannot be empty.");
  const fromRoot = (glob: string): string => scopePath([root], glob);
  const options = Options.partial().parse({
    ...flags,
    ...(flags.mcp === false && { mcp: [] }),
    ...(allowCommand && { allowCommands: allowCommand }),
    ...(flags.allowSecret && { allowSecrets: flags.allowSecret }),
    ...(flags.allowHost && { allowHosts: flags.allowHost.map(readHost) }),
    ...(flags.agentHost && { agentHosts: flags.agentHost.map(readHost) }),
  });
  return { options, scope: { allow: allow.map(fromRoot), forbid: forbid.map(fromRoot) } };
}

function numberFor(key: NumberKey, text: string): number | undefined {
  const schema: z.ZodType<number | undefined> = Options.shape[key];
  const budget = BUDGETS.find((each) => each === key);
  const digits = /^-?(\d+\.?\d*|\.\d+)(e\d+)?$/i.test(text.trim()) ? Number(text) : NaN;
  const parsed = schema.safeParse(budget ? readAmount(budget, text) : digits);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue?.code === 'too_small') {
    throw new InvalidArgumentError(`It must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`);
  }
  if (issue?.code === 'too_big') throw new InvalidArgumentError(`It must be at most ${issue.maximum}.`);
  const form = budget ? `such as ${BUDGET_EXAMPLES[budget]}` : 'in plain digits';
  throw new InvalidArgumentError(
    `It must be a ${[0.5, 2000.5].some((each) => schema.safeParse(each).success) ? '' : 'whole '}number, ${form}.`,
  );
}

export function withPlanFiles(each: Command): Command {
  return each
    .option('--goal <file>', 'the goal, in Markdown')
    .option('--contract <file>', 'the contract, in Markdown')
    .option('--features <file>', 'the features, in JSON')
    .addOption(
      new Option('--plan <path>', 'a plan of spec-kit, Kiro, OpenSpec, Task Master or Ralph, or a PRD').conflicts([
        'contract',
        'features',
      ]),
    );
}
