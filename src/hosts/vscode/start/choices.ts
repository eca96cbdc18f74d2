import * as z from 'zod';
import { McpChoice } from '../../../addons/mcp/schema/events';
import type { Options } from '../../../core/options';
import type { Scope } from '../../../core/plan';
import { normalGlob } from '../../../core/scope';
import { BUDGETS } from '../../../core/spending/limits';
import { parseJsonAs } from '../../../lib/parse-json';

/** What the owner chooses besides the goal. The choices are saved in the workspace for the next mission. */
const Choices = z.object({
  version: z.literal(1),
  allow: z.array(z.string()),
  forbid: z.array(z.string()),
  /** `.agent/config.yaml` decides the budgets that are left out. */
  budgets: z.partialRecord(z.enum(BUDGETS), z.number().optional()),
  worktree: z.boolean(),
  attendance: z.enum(['attended', 'provisional', 'unattended']),
  agent: z.string().optional(),
  /** Each server has a digest of the exact definition that the owner consented to. */
  mcp: z.array(McpChoice),
});
export type Choices = z.infer<typeof Choices>;

export const NO_CHOICES: Choices = {
  version: 1,
  allow: [],
  forbid: [],
  budgets: {},
  worktree: false,
  attendance: 'attended',
  mcp: [],
};

export function readChoices(stored: string): Choices {
  return parseJsonAs(Choices, stored) ?? NO_CHOICES;
}

interface StartSettings {
  worktree: boolean;
  options: Partial<Options>;
  scope: Scope;
}

export function settingsOf({ allow, forbid, budgets, worktree, attendance, agent, mcp }: Choices): StartSettings {
  const options = {
    ...Object.fromEntries(Object.entries(budgets).filter(([, limit]) => limit !== undefined)),
    yes: attendance === 'unattended',
    provisional: attendance === 'provisional',
    ...(agent && { agent }),
    ...(mcp.length > 0 && { mcp }),
  };
  return { worktree, options, scope: { allow, forbid } };
}

/** Expands `payments` to `src/payments/` if only one known path has that name. Other text is returned as typed. */
export function resolveTypedPath(typed: string, places: string[]): string {
  const name = normalGlob(typed);
  const named = places.filter((place) => normalGlob(place).endsWith(`/${name}`));
  return places.find((place) => normalGlob(place) === name) ?? (named.length === 1 ? named[0] : undefined) ?? typed;
}
