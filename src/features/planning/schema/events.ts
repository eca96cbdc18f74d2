import * as z from 'zod';
import { event } from '../../../core/event';
import { Contract, Feature, Plan, Project, Scope, Survey } from '../../../core/plan';

const text = z.string();

const texts = z.array(text);

/** An edit to the plan's files after approval, identified by `digest`. It cannot be applied if it has `problems`. */
export const Amendment = z.object({ files: texts, changes: texts, problems: texts, digest: text });
export type Amendment = z.infer<typeof Amendment>;

/** An amendment that Master drafted from the owner's messages, the latest of which has the `seq` `upTo`. */
export const Draft = z.object({
  upTo: z.number(),
  summary: text,
  /** The change to the plan's files, as the owner is shown it. */
  diff: text,
  contract: Contract,
  /** The features that it changes or adds. */
  features: z.array(Feature),
  /** The ids of the assertions that it changes, adds or drops. */
  assertions: texts,
  /** The globs that it adds to the tests that may change. */
  testsMayChange: texts,
});
export type Draft = z.infer<typeof Draft>;

export const PLANNING_EVENTS = [
  event('survey_recorded', { survey: Survey }),
  event('question_asked', { text, assumption: text }),
  /** With no `answer`, Master's assumption is accepted. */
  event('question_answered', { answer: text.optional(), unattended: z.boolean() }),
  event('contract_written', { contract: Contract, scope: Scope }),
  event('features_written', { features: z.array(Feature) }),
  /** `replaced` has each detected command that Master has corrected so far, by name. */
  event('project_proposed', { project: Project, replaced: z.record(text, text).optional() }),
  event('plan_proposed', { summary: text }),
  /** A rejection and an approval both carry the plan as read from its files, with the owner's edits. */
  event('plan_rejected', { plan: Plan, comment: text }),
  event('plan_approved', { plan: Plan, unattended: z.boolean() }),
  event('amendment_offered', Amendment.shape),
  /** The edit was taken back: the files match the approved plan again. */
  event('amendment_withdrawn', {}),
  event('amendment_declined', { text }),
  event('amendment_drafted', { draft: Draft }),
  /** Master found no conflict between the plan and the messages up to `upTo`, or gave no usable reply. */
  event('amendment_not_drafted', { upTo: z.number(), reason: text }),
  event('draft_declined', { text }),
  /** `isDrafted` is true if the owner confirmed Master's draft, and absent if they edited the files. */
  event('plan_amended', { plan: Plan, isDrafted: z.boolean().optional() }),
] as const;
