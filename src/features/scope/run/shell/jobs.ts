import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../../../core/conversation';
import { type Evidence, succeeded } from '../../../../core/evidence';
import { windowOf } from '../../../../core/mission';
import type { PendingMessage } from '../../../../engine/agent/agent';
import { resultLimit } from '../../../../engine/agent/window';
import type { Session } from '../../../../engine/session';
import type { TurnState } from '../../../../engine/step-context';
import { memoize } from '../../../../lib/memoize';
import { messageOf, UserError } from '../../../../lib/user-error';
import { outputOf } from '../../../../platform/store/evidence-files';
import { within } from '../../../../platform/workspace/timeout';
import { jobIdIn, type JobReport, MAX_JOBS } from '../../schema/jobs/state';
import type { ShellRequest, ShellResult } from '../tools/shell';
import { nameOfJob, showReport } from '../tools/show-job';
import { changeTrackerOf } from '../tracking/change-tracker';
import type { RunningCommand } from './running-command';

/** A handoff waits for a job only for this share of the job's timeout, since it may be a server that never ends. */
const HANDOFF_WAIT_SHARE = 0.1;
/** How long a background command is watched, so that one which fails at once costs no second model request. */
const START_SECONDS = 2;
/** A command that ends within this time is waited for even if the owner has written. */
const QUICK_SECONDS = 10;
/** How often the tree is scanned for changes while jobs run. */
const SCAN_INTERVAL_MS = 5000;

interface Job {
  role: Role;
  running: RunningCommand;
  /** The conversation that started the job. */
  conversation?: string;
  /** The agent meant to wait for the result, and has not yet been asked whether its handoff needs it. */
  isNeeded: boolean;
}

export const jobsOf = memoize((session: Session) => new Jobs(session));

/** Returns the pending messages about jobs, for a conversation that has the shell tool. */
export function jobMessages(session: Session, { conversation, hasShell }: TurnState): PendingMessage[] {
  return hasShell ? jobsOf(session).pendingMessages(conversation.role, conversation.id) : [];
}

/**
 * Manages the agents' background jobs. A job is a running command that its agent no longer waits for, or the processes
 * that a finished command left behind. Its agent carries on, and hears how it ended in a message. Jobs are stopped when
 * the slice ends or the mission halts.
 */
class Jobs {
  private readonly jobs = new Map<string, Job>();
  /** Each role's current conversation, and how many of the owner's messages it has received. */
  private readonly listeners = new Map<Role, { conversation: string; instructions: number }>();
  /** Acceptance's commands that `takeTaint` may still have to report. */
  private reviewing: RunningCommand[] = [];
  private scanning?: Promise<void>;
  private readonly unsubscribe: () => void;

  constructor(private readonly session: Session) {
    const { mission, exclusiveAccess } = session;
    exclusiveAccess.onHalt = () => this.stopAll();
    // Only a new halt stops the jobs, since the gate may run on a mission that is already halted.
    let { halt } = mission;
    this.unsubscribe = session.subscribe(({ type }) => {
      if (mission.halt && mission.halt !== halt) void this.stopAll();
      else if (type === 'slice_finished') void this.stopAll('development');
      halt = mission.halt;
    });
  }

  get hasRoom(): boolean {
    return this.jobs.size < MAX_JOBS;
  }

  /**
   * Waits for an agent's command until `wait` is over or the owner writes, and turns whatever still runs then into a
   * job. If there is no room for another job, waits until the command ends.
   */
  async waitOrBackground(
    role: Role,
    running: RunningCommand,
    wait: ShellRequest['wait'],
    signal: AbortSignal,
  ): Promise<ShellResult> {
    const { session } = this;
    const { id, command } = running.tracked;
    if (role === 'acceptance') this.reviewing.push(running);
    const evidence = running.fenced.keepsChildren
      ? await this.resultWithin(role, running, wait === 'background' ? START_SECONDS : wait, signal)
      : await within(Infinity, running.result, signal);
    if (signal.aborted) await running.interrupt();
    signal.throwIfAborted();
    if (evidence && !evidence.leftRunning) return { evidence };
    this.jobs.set(id, {
      role,
      running,
      conversation: this.listeners.get(role)?.conversation,
      isNeeded: wait !== 'background',
    });
    void running.ended
      .catch((error: unknown) => session.host.notice(`Job ${id} was given up: ${messageOf(error)}`))
      .finally(() => this.jobs.delete(id));
    void (this.scanning ??= this.scanPeriodically());
    if (evidence) return { evidence };
    session.record({ type: 'job_started', id, by: role, command });
    return { job: id, output: running.outputSoFar() };
  }

  /** Returns messages about the role's jobs: those that have ended, those still running, and what the fence did. */
  pendingMessages(role: Role, conversation: string): PendingMessage[] {
    const { session } = this;
    const { instructions, jobs } = session.mission;
    this.listeners.set(role, { conversation, instructions: instructions.length });
    const reports = jobs.unreported.filter(({ by }) => by === role);
    const ended = reports.map((report): PendingMessage => ({
      key: report.key,
      text: () => this.deliver([report], reports.length, conversation),
    }));
    const going = this.jobsOf(role).flatMap(({ running: { tracked }, conversation: origin }): PendingMessage[] => {
      const { id, notices, undone } = tracked;
      const name = nameOfJob(tracked);
      const stillRuns = {
        key: `job:${id}`,
        text: () => `${name} still runs. stop ends it, and recall shows its output.`,
      };
      const fenced = {
        key: `job:${id}:${undone.length}:${session.mission.fence.violations.length}`,
        text: () => [`${name}:`, ...notices.splice(0)].join('\n'),
      };
      return [...(origin === conversation ? [] : [stillRuns]), ...(notices.length > 0 ? [fenced] : [])];
    });
    return [...ended, ...going];
  }

  /**
   * Waits until a job ends or the owner sends a message, and returns true. If no job has a result to come, returns at
   * once whether a report is waiting. Processes that a finished command left running give no result.
   */
  async wait(role: Role, signal: AbortSignal): Promise<boolean> {
    const hasMessages = (): boolean => this.undelivered(role).length > 0 || this.hasOwnerWritten(role);
    if (this.awaited(role).length === 0) return this.undelivered(role).length > 0;
    await this.until(role, hasMessages, Infinity, signal);
    return true;
  }

  /**
   * Waits for the jobs that a handoff depends on, then stops Development's. If the handoff must not go ahead yet, returns
   * the reason for Development instead.
   */
  async beforeHandoff(status: 'done' | 'blocked', signal: AbortSignal): Promise<string | undefined> {
    const reasonToWait = status === 'done' ? await this.reasonToWait(signal) : undefined;
    if (reasonToWait === undefined) await this.stopAll('development');
    return reasonToWait;
  }

  /** Stops a job at its agent's request, and returns a description of how it ended. */
  async stop(role: Role, written: string): Promise<string> {
    const { mission } = this.session;
    const id = jobIdIn(written);
    const own = this.jobsOf(role).map(({ running }) => running);
    await own.find(({ tracked }) => tracked.id === id)?.stop();
    const reports = this.undelivered(role).filter((report) => report.id === id);
    if (reports.length > 0) return this.deliver(reports, reports.length);
    const others =
      own.length > 0 ? `These run: ${own.map(({ tracked }) => nameOfJob(tracked)).join(', ')}.` : 'No job runs.';
    if (id && mission.evidence.get(id)?.by === role) return `${id} has ended already. ${others}`;
    throw new UserError(`There is no job "${written}". ${others}`);
  }

  /** Returns the files that Acceptance's commands changed in a way that voids its verdict. Each is returned once. */
  takeTaint(): string[] {
    const { openCommands } = this.session.mission.jobs;
    const tainted = this.reviewing.filter(({ isTainted }) => isTainted);
    this.reviewing = this.reviewing.filter(({ isTainted, tracked }) => !isTainted && openCommands.has(tracked.id));
    return [...new Set(tainted.flatMap(({ tracked }) => tracked.undone.map(({ path }) => path)))];
  }

  /** Stops a role's jobs, or everyone's. Resolves once their processes are gone and their changes have been handled. */
  async stopAll(role?: Role): Promise<void> {
    const jobs = [...this.jobs.values()].filter((job) => role === undefined || job.role === role);
    await Promise.allSettled(jobs.map(({ running }) => running.stop()));
  }

  /** Called when the runner exits. */
  async close(): Promise<void> {
    this.unsubscribe();
    await this.stopAll();
  }

  /** Returns undefined if the command outlasts `seconds`, or if it is slow and a message from the owner is waiting. */
  private async resultWithin(
    role: Role,
    { result }: RunningCommand,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Evidence | undefined> {
    const quick = Math.min(seconds, QUICK_SECONDS, this.session.mission.options.backgroundSeconds);
    const early = await within(quick * 1000, result, signal);
    if (early || this.hasOwnerWritten(role)) return early;
    const written = new AbortController();
    const unsubscribe = this.session.subscribe(() => this.hasOwnerWritten(role) && written.abort());
    return within((seconds - quick) * 1000, result, AbortSignal.any([signal, written.signal])).finally(unsubscribe);
  }

  private async scanPeriodically(): Promise<void> {
    while (this.jobs.size > 0) {
      await sleep(SCAN_INTERVAL_MS, undefined, { ref: false });
      // A failed scan can be ignored: the next one finds the same changes, and a last one runs when the job ends.
      await changeTrackerOf(this.session)
        .scan()
        .catch(() => undefined);
    }
    this.scanning = undefined;
  }

  private async reasonToWait(signal: AbortSignal): Promise<string | undefined> {
    const role = 'development';
    const needed = (): Job[] => this.awaited(role).filter(({ isNeeded }) => isNeeded);
    const failed = (): JobReport[] => this.undelivered(role).filter((report) => hasFailed(this.evidenceOf(report)));
    const deadlines = needed().map(({ running }) => running.fenced.timeoutSeconds);
    const isOver = (): boolean => needed().length === 0 || failed().length > 0 || this.hasOwnerWritten(role);
    await this.until(role, isOver, Math.max(0, ...deadlines) * HANDOFF_WAIT_SHARE, signal);
    const [reports, late] = [failed(), needed()];
    const notYet = 'The handoff is not made';
    if (reports.length > 0)
      return `${notYet}, since you have not yet seen this.\n${this.deliver(reports, reports.length)}`;
    if (late.length === 0) return undefined;
    if (this.hasOwnerWritten(role)) return `${notYet}: the owner has written while it waited for your jobs.`;
    for (const job of late) job.isNeeded = false;
    return (
      `${notYet}, since these still run: ${late.map(({ running }) => nameOfJob(running.tracked)).join(', ')}. ` +
      'If you need the result, reply with no tool call to wait for it. If not, hand off again, which stops them.'
    );
  }

  /** Waits until `isOver` is true, `seconds` have passed, or none of the role's jobs has a result to come. */
  private async until(role: Role, isOver: () => boolean, seconds: number, signal: AbortSignal): Promise<void> {
    let wake = (): void => undefined;
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const unsubscribe = this.session.subscribe(() => isOver() && wake());
    const allEnded = Promise.allSettled(this.awaited(role).map(({ running }) => running.result));
    if (!isOver()) await within<unknown>(seconds * 1000, Promise.race([woken, allEnded]), signal);
    unsubscribe();
    signal.throwIfAborted();
  }

  /** Records these reports as delivered and returns their text. `among` reports share one tool result's size limit. */
  private deliver(reports: JobReport[], among: number, conversation?: string): string {
    const { session } = this;
    const limit = Math.floor(resultLimit(windowOf(session.mission)) / among);
    session.record({ type: 'jobs_reported', keys: reports.map(({ key }) => key), conversation });
    return reports
      .map((report) => showReport(report, this.evidenceOf(report), outputOf(session.store, report.id), limit))
      .join('\n\n');
  }

  private evidenceOf({ id, ending }: JobReport): Evidence | undefined {
    return ending === 'result' ? this.session.mission.evidence.get(id) : undefined;
  }

  private jobsOf(role: Role): Job[] {
    const { openCommands } = this.session.mission.jobs;
    return [...this.jobs].flatMap(([id, job]) => (openCommands.get(id)?.by === role ? [job] : []));
  }

  /** The jobs whose result is still to come. */
  private awaited(role: Role): Job[] {
    const { openCommands } = this.session.mission.jobs;
    return this.jobsOf(role).filter(({ running }) => openCommands.get(running.tracked.id)?.job === 'command');
  }

  private undelivered(role: Role): JobReport[] {
    return this.session.mission.jobs.unreported.filter(
      ({ by, deliveredIn }) => by === role && deliveredIn === undefined,
    );
  }

  private hasOwnerWritten(role: Role): boolean {
    return this.session.mission.instructions.length > (this.listeners.get(role)?.instructions ?? Infinity);
  }
}

function hasFailed(evidence: Evidence | undefined): boolean {
  return evidence !== undefined && !evidence.stopped && !succeeded(evidence);
}
