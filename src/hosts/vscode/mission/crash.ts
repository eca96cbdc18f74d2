import type { Mission } from '../../../core/mission';

const DELAY_SECONDS = [2, 10, 30, 90];

/** What becomes of a mission whose runner has crashed: it is restarted at this time, or it is left for this reason. */
export type Crash = { mission: string } & ({ restartAt: number } | { whyNotRestarted: string });

/** Counts the crashes that a mission has had since it last got anywhere. */
export class BackOff {
  private crashes = 0;
  private mark = '';

  /** The seconds to wait after this crash. Undefined when it is one too many, and the count then begins anew. */
  next(mission: Mission): number | undefined {
    const mark = progressMark(mission);
    if (mark !== this.mark) Object.assign(this, { mark, crashes: 0 });
    const seconds = DELAY_SECONDS[this.crashes];
    this.crashes = seconds === undefined ? 0 : this.crashes + 1;
    return seconds;
  }
}

export const MAX_CRASHES = DELAY_SECONDS.length + 1;

/** Changes with real progress, and not with a restart or a model's reply. */
function progressMark({
  id,
  stage,
  slices,
  validation: { history: validations },
  patrol: { watches },
}: Mission): string {
  const finished = [slices.filter(({ handoff }) => handoff).length, validations.filter(({ end }) => end).length];
  return JSON.stringify([id, stage, finished, Object.values(watches).map(({ progressAt }) => progressAt)]);
}
