import type { Options } from '../../../core/options';
import type { Scope } from '../../../core/plan';
import { normalGlob } from '../../../core/scope';
import { UserError } from '../../../lib/user-error';
import type { RouterSettings } from '../schema/settings';

/** Intersects the owner's scope with a rule's, so that neither widens the other. Throws if they share no path. */
export function intersectScopes(owners: Scope, rules: Scope, rule = ''): Scope {
  const forbid = [...owners.forbid, ...rules.forbid];
  if (owners.allow.length === 0 || rules.allow.length === 0)
    return { allow: [...owners.allow, ...rules.allow], forbid };
  const allow = [...new Set([...inside(rules, owners), ...inside(owners, rules)])];
  if (allow.length > 0) return { allow, forbid };
  throw new UserError(`No path that the rule "${rule}" allows lies in a folder of --allow. Change one of the two.`);
}

function inside(one: Scope, other: Scope): string[] {
  const folders = other.allow.map(normalGlob);
  return one.allow
    .map(normalGlob)
    .filter((glob) => folders.some((folder) => folder === '**' || `${glob}/`.startsWith(`${folder}/`)));
}

/** Returns the budget of a mission that acts ahead: the lower of the repository's `ahead` and the owner's limits. */
export function aheadBudget({ ahead }: RouterSettings, owners: Partial<Options>): Partial<Options> {
  return {
    maxTokens: Math.min(ahead.tokens, owners.maxTokens ?? Infinity),
    maxSteps: Math.min(ahead.steps, owners.maxSteps ?? Infinity),
    maxMinutes: Math.min(ahead.minutes, owners.maxMinutes ?? Infinity),
  };
}
