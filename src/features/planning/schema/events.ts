import * as z from 'zod';
import { event } from '../../../core/event';
import { Contract, Feature, Plan, Project, Scope, Survey } from '../../../core/plan';

const text = z.string();

const texts = z.array(text);

/** An edit to the plan's files after approval, identified by `digest`. It cannot be applied if it has `problems`. */
export const Amendment = z.object({ files: texts, changes: texts, problems: texts, digest: text });
export type Amendment = z.infer<typeof Amendment>;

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

  event('plan_amended', { plan: Plan }),
] as const;
