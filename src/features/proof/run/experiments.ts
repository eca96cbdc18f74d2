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

/** Runs commands on the experiments' trees in one checkout. It never runs the same thing on the same tree twice. */
export class Experiments {
  /** The runs that this proof has used, whether it made them or was given them. */
  readonly runs: Run[] = [];
  private readonly installOutputs = new Map<Snapshot, string>();
  private present?: { tree: Snapshot; built: Map<Job, TestRun> };

  constructor(private readonly setting: Setting) {}

  async run(experiment: Experiment, job: Job, { files, attempt = 0 }: Partial<Run> = {}): Promise<TestRun> {
    const wanted = { tree: this.setting.trees[experiment], command: job.command, cwd: job.cwd, files, attempt };
    const isWanted = (run: Run): boolean =>
      keyOf(run) === keyOf(wanted) || keyOf(run) === keyOf({ ...wanted, files: undefined });
    const known = this.runs.find(isWanted) ?? this.setting.earlierRuns.find(isWanted);
    const run = known ?? { ...wanted, result: await this.runAnew(experiment, job, files, attempt > 0) };
    if (!this.runs.includes(run)) this.runs.push(run);
    return run.result;
  }

  get failedInstalls(): Observations['failedInstalls'] {
    const entries = Object.entries(this.setting.trees).map(
      ([name, tree]) => [name, this.installOutputs.get(tree)] as const,
    );
    return Object.fromEntries(entries.filter(([, output]) => output !== undefined));
  }

  private async runAnew(
    experiment: Experiment,
    job: Job,
    files: string[] | undefined,
    isRepeat: boolean,
  ): Promise<TestRun> {
    const built = await this.prepare(experiment);
    return built.get(job) ?? this.execute({ experiment, isRepeat }, job, files);
  }

  private async prepare(experiment: Experiment): Promise<Map<Job, TestRun>> {
    const { checkout, trees, builds, onProgress, signal } = this.setting;
    const tree = trees[experiment];
    if (this.present?.tree === tree) return this.present.built;
    onProgress({ experiment });
    const { install } = await checkout.switchTo(tree, signal);
    if (install && install.exitCode !== 0) this.installOutputs.set(tree, install.output);
    const built = new Map<Job, TestRun>();
    for (const build of builds) built.set(build, await this.execute({ experiment }, build));
    this.present = { tree, built };
    return built;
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

function keyOf({ tree, command, cwd = '', files, attempt }: Omit<Run, 'result'>): string {
  return JSON.stringify([tree, command, cwd, files, attempt]);
}
