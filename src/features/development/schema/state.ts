export interface DevelopmentState {
  /** Every path that Development has changed. */
  touched: Set<string>;
  /** The changed paths that git ignores. No snapshot has them. */
  ignored: Set<string>;
}

export function initialDevelopmentState(): DevelopmentState {
  return { touched: new Set(), ignored: new Set() };
}
