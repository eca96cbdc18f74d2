export interface DevelopmentState {
  /** Every path that Development has changed. */
  touched: Set<string>;
  /** Of those, the ones that git ignores, which are in no snapshot. */
  ignored: Set<string>;
}

export function initialDevelopmentState(): DevelopmentState {
  return { touched: new Set(), ignored: new Set() };
}
