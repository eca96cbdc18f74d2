import * as z from 'zod';
import { event } from '../../../core/event';
import { Check, Entry, Rule } from './pitfall';

const text = z.string();

export const PITFALL_EVENTS = [
  /** Master recorded a lesson. `repeats` is the id of an existing pitfall that Master judged to be the same. */
  event('lesson_learnt', { id: text, entry: Entry, check: Check.optional(), repeats: text.optional() }),
  event('lesson_skipped', { id: text, why: text }),
  /**
   * The lesson or note `source` is now in the project's journal. `proposed` means that it recurred and could be a rule.
   */
  event('pitfall_filed', { source: text, pitfall: text, title: text, count: z.number(), proposed: z.boolean() }),
  /** The full set of rules in force from now on. `problems` describes the rule files that could not be parsed. */
  event('rules_pinned', { rules: z.array(Rule), problems: z.array(text) }),
  /** A rule was run. `caught` is its first violation, if any. */
  event('rule_checked', { name: text, caught: text.optional(), seconds: z.number() }),
] as const;
