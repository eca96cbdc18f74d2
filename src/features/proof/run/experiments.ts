import { createHash } from 'node:crypto';
import type { Experiment } from '../../../core/evidence';
import type { Service } from '../../../core/plan';
import type { Snapshot } from '../../../core/snapshot';
import { UserError } from '../../../lib/user-error';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import type { CommandResult } from '../../../platform/workspace/workspace';
import { hasPassed } from '../model/compare-runs';
import type { Observations, ProofAssertion, ProofCommand, ProofPlan, Run } from '../schema/proof';
import type { TestRun } from '../schema/test-run';
import { runTests } from './run-tests';

const MAX_PATHS = 1000;

/** A project command, or an assertion's check as a command of the kind `test`. */
export type Job = Omit<ProofCommand, 'name'> & ServiceNeeds;
type ServiceNeeds = Pick<ProofAssertion, 'usesServices' | 'onlyServices'>;

interface Wanted extends Pick<Run, 'affectedBy'> {
  job: Job;
}

/** Follows a proof's progress, and may keep its runs for later proofs. */
export interface RunLog {
  /** Returns an earlier run with this key, which is then not made again. Return only runs that you saw yourself. */
  find?(key: string): Run | undefined;
  onSwitch?(experiment: Experiment): void;
  onInstall?(experiment: Experiment, tree: Snapshot, command: string, result: CommandResult): Promise<void>;
  /** Makes a run by calling `execute`, and returns it. */
  record?(
    experiment: Experiment,
    wanted: Omit<Run, 'result'>,
    execute: () => Promise<Run>,
    signal: AbortSignal,
  ): Promise<Run>;
}

export interface Setting {
  checkout: Checkout;
  plan: ProofPlan;
  trees: Partial<Record<Experiment, Snapshot>>;
  /** An experiment whose tree nothing will come back to, so that its build is not worth saving. */
  usedOnce?: Experiment;
  log: RunLog;
  signal: AbortSignal;
}

/** A service's port is taken by another program, which says nothing about the change. */
export class PortInUseError extends UserError {}

/** The tree that the checkout holds, with the results of its install and its builds. */
interface PreparedTree {
  tree: Snapshot;
  failedInstall?: string;
  built: Map<Job, Run>;
  /** The tree's files that the builds have changed. */
  rewritten: string[];
  /** The names of the services that are running. */
  running?: string;
}

export function checkJob(
  { check = '', usesServices, onlyServices }: ProofAssertion,
  { timeoutSeconds }: ProofPlan,
): Job {
  return { kind: 'test', command: check, timeoutSeconds, usesServices, onlyServices };
}

/**
 * Runs commands on the experiments' trees in one checkout. It never runs the same thing on the same tree twice. Tests may
 * need what the builds make, so that is saved, and put back whenever the checkout gets their tree again. Where it cannot
 * be, the builds run again.
 */
export class Experiments {
  /** The runs that this proof has used, whether it made them or found them in the log. */
  readonly runs: Run[] = [];
  private prepared?: PreparedTree;

  constructor(private readonly setting: Setting) {}

  async run(experiment: Experiment, job: Job, { files, affectedBy, attempt = 0 }: Partial<Run> = {}): Promise<TestRun> {
    const wanted = this.describe(experiment, job, { files, affectedBy, attempt });
    let run = this.earlierRun(experiment, job, wanted);
    if (!run) {
      const prepared = await this.prepare(experiment);
      run = prepared.built.get(job) ?? (await this.make(experiment, wanted, job, prepared));
      // Every command must see the tree itself, and not what an earlier one has made of it.
      if (job.kind !== 'build' && run.result.rewritten) this.prepared = undefined;
    }
    if (!this.runs.includes(run)) this.runs.push(run);
    return run.result;
  }

  /**
   * Runs commands at the same time, at most `limit` at once, so that `run` finds their results. It finds none for a
   * command that may have been disturbed.
   */
  async runTogether(experiment: Experiment, wanted: Wanted[], limit: number): Promise<void> {
    const waiting = wanted.filter((each) => !this.earlierRun(experiment, each.job, each));
    if (Math.min(waiting.length, limit) < 2) return;
    const prepared = await this.prepare(experiment);
    await this.setServices({}, prepared);
    const work = async (): Promise<void> => {
      for (let next = waiting.shift(); next && this.prepared; next = waiting.shift()) {
        const run = await this.make(experiment, this.describe(experiment, next.job, next), next.job, prepared, true);
        if (run.result.rewritten) this.prepared = undefined;
        if (!run.isDisturbed) this.runs.push(run);
      }
    };
    // Every command must have ended before an error releases the checkout.
    const workers = Array.from({ length: limit }, work);
    await Promise.allSettled(workers);
    await Promise.all(workers);
  }

  /** Returns a command's result if it has been run already. */
  find(experiment: Experiment, job: Job): TestRun | undefined {
    return this.runWith(this.describe(experiment, job, {}))?.result;
  }

  /** A whole run stands in for one of only some tests, and never the other way round. */
  private earlierRun(experiment: Experiment, job: Job, wanted: Partial<Run>): Run | undefined {
    const whole = this.describe(experiment, job, { attempt: wanted.attempt });
    return this.runWith(whole) ?? this.runWith(this.describe(experiment, job, wanted));
  }

  private runWith({ key }: Pick<Run, 'key'>): Run | undefined {
    return this.runs.findLast((each) => each.key === key) ?? this.setting.log.find?.(key);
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

  private get builds(): Job[] {
    return this.setting.plan.commands.filter(({ kind }) => kind === 'build');
  }

  private servicesOf({ usesServices, onlyServices }: ServiceNeeds): Service[] {
    const { services = [] } = this.setting.plan;
    return usesServices ? services.filter(({ name }) => onlyServices?.includes(name) ?? true) : [];
  }

  private treeOf(experiment: Experiment): Snapshot {
    const tree = this.setting.trees[experiment];
    if (!tree) throw new Error(`There is no tree for the experiment ${experiment}.`);
    return tree;
  }

  private describe(
    experiment: Experiment,
    job: Job,
    { files, affectedBy, attempt = 0 }: Partial<Run>,
  ): Omit<Run, 'result'> {
    const { install } = this.setting.plan;
    const { kind, command, cwd, report } = job;
    const run = { tree: this.treeOf(experiment), kind, command, cwd, files, affectedBy, attempt };
    const setup = [install, this.builds.map((build) => [build.command, build.cwd]), this.servicesOf(job)];
    const key = createHash('sha256').update(JSON.stringify([run, report, setup]));
    return { key: key.digest('hex').slice(0, 32), ...run };
  }

  /** Brings the checkout to an experiment's tree, with its install and its builds. */
  async prepare(experiment: Experiment): Promise<PreparedTree> {
    const { checkout, plan, log, signal } = this.setting;
    const tree = this.treeOf(experiment);
    if (this.prepared?.tree === tree) return this.prepared;
    log.onSwitch?.(experiment);
    const { install } = await checkout.switchTo(tree, signal);
    if (install) await log.onInstall?.(experiment, tree, install.command ?? plan.install ?? 'install', install);
    const failedInstall = install?.exitCode ? install.output : undefined;
    const prepared: PreparedTree = { tree, failedInstall, built: new Map(), rewritten: [] };
    if (this.builds.length > 0 && !(await this.restoreBuilds(experiment, prepared)))
      await this.build(experiment, prepared);
    return (this.prepared = prepared);
  }

  private async restoreBuilds(experiment: Experiment, prepared: PreparedTree): Promise<boolean> {
    const built = new Map<Job, Run>();
    for (const build of this.builds) {
      const wanted = this.describe(experiment, build, {});
      const run = this.runWith(wanted);
      if (!run) return false;
      built.set(build, run);
    }
    const isRestored = await this.setting.checkout.restoreBuild(nameOfBuild(built));
    if (isRestored) prepared.built = built;
    return isRestored;
  }

  private async build(experiment: Experiment, prepared: PreparedTree): Promise<void> {
    const { checkout, usedOnce } = this.setting;
    for (const build of this.builds) {
      const run = await this.make(experiment, this.describe(experiment, build, {}), build, prepared);
      prepared.built.set(build, run);
      prepared.rewritten.push(...(run.result.rewritten ?? []));
      this.runs.push(run);
    }
    if (experiment === usedOnce || prepared.rewritten.length > 0 || prepared.failedInstall !== undefined) return;
    await checkout.saveBuild(nameOfBuild(prepared.built));
  }

  private make(
    experiment: Experiment,
    wanted: Omit<Run, 'result'>,
    job: Job,
    prepared: PreparedTree,
    isShared = false,
  ): Promise<Run> {
    const { checkout, log, signal } = this.setting;
    const execute = async (): Promise<Run> => {
      const result = (await this.setServices(job, prepared)) ?? (await this.execute(job, wanted));
      const changed = await checkout.changedFiles();
      const built = new Set(prepared.rewritten);
      const rewritten = changed.rewritten.filter((path) => !built.has(path));
      if (rewritten.length > 0) result.rewritten = rewritten;
      if (changed.added.length > 0) result.added = changed.added.slice(0, MAX_PATHS);
      // A runner that could not select has run everything, which answers more than was asked.
      const made = result.isSelection ? wanted : this.describe(experiment, job, { attempt: wanted.attempt });
      const isDisturbed = isShared && (!hasPassed(result) || rewritten.length > 0 || this.hasFewerTests(job, result));
      return { ...made, result, failedInstall: prepared.failedInstall, ...(isDisturbed && { isDisturbed }) };
    };
    return log.record?.(experiment, wanted, execute, signal) ?? execute();
  }

  /** A runner finds only some of the compiled tests while another command is making them anew. */
  private hasFewerTests(job: Job, { tests, isSelection }: TestRun): boolean {
    return !isSelection && tests.length < (this.find('baseline', job)?.tests.length ?? 0);
  }

  /**
   * Starts the services for a job that uses them, and otherwise stops them, since a project's own tests may need their
   * ports. If one does not start, returns that as the job's result.
   */
  private async setServices(job: ServiceNeeds, prepared: PreparedTree): Promise<TestRun | undefined> {
    const { checkout, signal } = this.setting;
    const services = this.servicesOf(job);
    const names = services.map(({ name }) => name).join();
    if (names === (prepared.running ?? '')) return undefined;
    if (prepared.running) await checkout.stopServices();
    const fault = names ? await checkout.startServices(services, signal) : undefined;
    prepared.running = fault ? undefined : names;
    if (!fault) return undefined;
    const { kind, message, output } = fault;
    if (kind === 'busy') throw new PortInUseError(message);
    const problem = { kind: 'no_service' as const, message };
    return { exitCode: 1, output: `${message}\n${output}`, seconds: 0, tests: [], source: 'none', problem };
  }

  private async execute(
    { kind, command, cwd, report, timeoutSeconds }: Job,
    { files, affectedBy }: Partial<Run>,
  ): Promise<TestRun> {
    const { checkout, signal } = this.setting;
    if (kind === 'test') return runTests(checkout, { command, cwd, timeoutSeconds, report, files, affectedBy }, signal);
    const { timedOut, ...result } = await checkout[kind === 'build' ? 'runBuild' : 'run'](
      { command, cwd, timeoutSeconds },
      signal,
    );
    const problem = { kind: 'timed_out' as const, message: `It was stopped after ${timeoutSeconds} seconds.` };
    return { ...result, tests: [], source: 'none', ...(timedOut && { problem }) };
  }
}

/** Saved files belong to the runs that made them, and not to a later run of the same commands. */
function nameOfBuild(built: PreparedTree['built']): string {
  return [...built.values()].map(({ key, result }) => `${key} ${result.evidence ?? ''}`).join();
}
