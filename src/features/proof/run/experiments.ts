import type { Snapshot } from '../../../core/snapshot';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import type { Experiment, Observations, ProofCommand, Run, SplitChange } from '../schema/proof';
import type { TestRun } from '../schema/test-run';
import { runTests } from './run-tests';

/** A project command, or an assertion's check as a command of the kind `test`. */
export type Job = Omit<ProofCommand, 'name'>;

export interface Progress {
  experiment: Experiment;
  /** Absent while the checkout is being prepared. */
  command?: string;
  isRepeat?: boolean;
}

interface Setting {
  checkout: Checkout;
  trees: SplitChange['trees'];
  /** The build commands, which run first on every tree because tests may need what they make. */
  builds: Job[];
  earlierRuns: Run[];
  onProgress: (progress: Progress) => void;
  signal: AbortSignal;
}

/** The tree that the checkout holds, with the results of its install and its builds. */
interface PreparedTree {
  tree: Snapshot;
  failedInstall?: string;
  built: Map<Job, TestRun>;
}

/** Runs commands on the experiments' trees in one checkout. It never runs the same thing on the same tree twice. */
export class Experiments {
  /** The runs that this proof has used, whether it made them or was given them. */
  readonly runs: Run[] = [];
  private prepared?: PreparedTree;

  constructor(private readonly setting: Setting) {}

  async run(experiment: Experiment, job: Job, { files, attempt = 0 }: Partial<Run> = {}): Promise<TestRun> {
    const { kind, command, cwd } = job;
    const wanted = { tree: this.setting.trees[experiment], kind, command, cwd, files, attempt };
    const isWanted = (run: Run): boolean =>
      keyOf(run) === keyOf(wanted) || keyOf(run) === keyOf({ ...wanted, files: undefined });
    let run = this.runs.find(isWanted) ?? this.setting.earlierRuns.find(isWanted);
    if (!run) {
      const { built, failedInstall } = await this.prepare(experiment);
      const result = built.get(job) ?? (await this.execute({ experiment, isRepeat: attempt > 0 }, job, files));
      run = { ...wanted, result, failedInstall };
    }
    if (!this.runs.includes(run)) this.runs.push(run);
    return run.result;
  }

  get failedInstalls(): Observations['failedInstalls'] {
    const failed = this.runs.filter(({ failedInstall }) => failedInstall !== undefined);
    return Object.fromEntries(
      Object.entries(this.setting.trees).map(([experiment, tree]) => [
        experiment,
        failed.find((run) => run.tree === tree)?.failedInstall,
      ]),
    );
  }

  private async prepare(experiment: Experiment): Promise<PreparedTree> {
    const { checkout, trees, builds, onProgress, signal } = this.setting;
    const tree = trees[experiment];
    if (this.prepared?.tree === tree) return this.prepared;
    onProgress({ experiment });
    const { install } = await checkout.switchTo(tree, signal);
    const built = new Map<Job, TestRun>();
    for (const build of builds) built.set(build, await this.execute({ experiment }, build));
    this.prepared = { tree, built, failedInstall: install?.exitCode ? install.output : undefined };
    return this.prepared;
  }

  private async execute(progress: Progress, job: Job, files?: string[]): Promise<TestRun> {
    const { checkout, onProgress, signal } = this.setting;
    const { kind, command, cwd, report, timeoutSeconds } = job;
    onProgress({ ...progress, command });
    if (kind === 'test') return runTests(checkout, { command, cwd, timeoutSeconds, report, files }, signal);
    const { timedOut, ...result } = await checkout.run({ command, cwd, timeoutSeconds, env: { CI: 'true' } }, signal);
    const problem = { kind: 'timed_out' as const, message: `It was stopped after ${timeoutSeconds} seconds.` };
    return { ...result, tests: [], source: 'none', ...(timedOut && { problem }) };
  }
}

function keyOf({ tree, kind, command, cwd = '', files, attempt }: Omit<Run, 'result'>): string {
  return JSON.stringify([tree, kind, command, cwd, files, attempt]);
}
