import type { Mission } from '../../../core/mission';

const DELAY_SECONDS = [2, 10, 30, 90];

/** The response to a runner's crash: the time of the restart, or the reason why there will be none. */
export type Crash = { mission: string } & ({ restartAt: number } | { whyNotRestarted: string });

/** Lengthens the delay before each restart, for as long as the mission crashes without making progress. */
export class BackOff {
  private crashes = 0;
  private mark = '';

  /** Returns the seconds to wait after this crash. After too many, returns undefined and resets the count. */
  next(mission: Mission): number | undefined {
    const mark = progressMark(mission);
    if (mark !== this.mark) Object.assign(this, { mark, crashes: 0 });
    const seconds = DELAY_SECONDS[this.crashes];
    this.crashes = seconds === undefined ? 0 : this.crashes + 1;
    return seconds;
  }
}

export const MAX_CRASHES = DELAY_SECONDS.length + 1;

/** Returns a value that changes with real progress, but not with a restart or a model's reply. */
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
