/**
 * Gives an owner's command the work tree to itself: steps and jobs are stopped, and none starts until the command ends.
 */
export class ExclusiveAccess {
  isHeld = false;
  /** Set by the reconciler. Wakes it, and resolves when the running steps have ended. */
  onChange?: () => Promise<unknown>;
  /** Set by whatever runs background jobs. Stops them all. */
  onHalt?: () => Promise<void>;

  /** False in a CLI process that has opened the mission only for one command. */
  get hasRunner(): boolean {
    return this.onChange !== undefined;
  }

  async while<Result>(action: () => Promise<Result>): Promise<Result> {
    this.isHeld = true;
    try {
      await this.onChange?.();
      await this.onHalt?.();
      return await action();
    } finally {
      this.isHeld = false;
      void this.onChange?.();
    }
  }
}
