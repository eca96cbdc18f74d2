/** Lets an owner's command have the work tree to itself. The reconciler runs no step while the brake is on, and no job runs. */
export class ExclusiveAccess {
  isOn = false;
  /** Set by the reconciler: wakes it, and resolves when the steps that were running have ended. */
  onChange?: () => Promise<unknown>;
  /** Set by the jobs: ends them all. */
  onHalt?: () => Promise<void>;

  get hasRunner(): boolean {
    return this.onChange !== undefined;
  }

  async while<Result>(action: () => Promise<Result>): Promise<Result> {
    this.isOn = true;
    try {
      await this.onChange?.();
      await this.onHalt?.();
      return await action();
    } finally {
      this.isOn = false;
      void this.onChange?.();
    }
  }
}
