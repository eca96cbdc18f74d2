import type { Amendment } from './events';

export type PlanningQuestion =
  /** The proposed plan needs approval. */
  | { kind: 'plan' }
  /** Master asks about the goal. Approving accepts its `assumption`; rejecting gives another answer. */
  | { kind: 'clarification'; text: string; assumption: string }
  /** Master drafted an amendment from the owner's messages. `diff` is its whole change to the plan's files. */
  | { kind: 'drafted_amendment'; summary: string; diff: string }
  /** The owner edited the files of the approved plan. The mission keeps to the approved plan until they answer. */
  | ({ kind: 'amendment' } & Amendment);
