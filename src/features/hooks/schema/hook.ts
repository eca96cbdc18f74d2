import * as z from 'zod';

/** When a hook runs: on a code change, at a handoff, at a sealed milestone, when the owner is needed, at the end. */
export const Moment = z.enum(['change', 'slice', 'milestone', 'owner', 'end']);
export type Moment = z.infer<typeof Moment>;

/** `name` is unique among a mission's hooks. With no `paths`, every change counts. */
export const Hook = z.object({
  on: Moment,
  name: z.string().min(1),
  run: z.string().min(1),
  paths: z.array(z.string()),
  timeout: z.number().positive().max(2_000_000).optional(),
});
export type Hook = z.infer<typeof Hook>;

/**
 * The timeouts of notifying hooks. They are short because the runner waits for the hook before it exits, and a resume
 * waits for the runner.
 */
export const NOTIFY_SECONDS = { usual: 15, most: 300 };

/** Whether the hook only notifies somebody, and so does not use the work tree. */
export function notifies({ on }: Pick<Hook, 'on'>): boolean {
  return on === 'owner' || on === 'end';
}

/** Whether a failure of the hook refuses Development's handoff. */
export function guardsHandoff({ on }: Pick<Hook, 'on'>): boolean {
  return on === 'change' || on === 'slice';
}
