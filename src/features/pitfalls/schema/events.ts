import * as z from 'zod';
import { event } from '../../../core/event';
import { Check, Entry, Rule } from './pitfall';

const text = z.string();

export const PITFALL_EVENTS = [
  /** `repeats` is the id of the pitfall that Master takes it for. */
  event('lesson_learnt', { id: text, entry: Entry, check: Check.optional(), repeats: text.optional() }),
  event('lesson_skipped', { id: text, why: text }),
  /** The project's journal has the lesson or note `source`. `proposed`: it has recurred, and could become a rule. */
  event('pitfall_filed', { source: text, pitfall: text, title: text, count: z.number(), proposed: z.boolean() }),
  /** All that are in force from here on. `problems` tell of the files that could not be read as rules. */
  event('rules_pinned', { rules: z.array(Rule), problems: z.array(text) }),
  /** `caught` is the first thing that it found. */
  event('rule_checked', { name: text, caught: text.optional(), seconds: z.number() }),
] as const;
