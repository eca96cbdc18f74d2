import { setTimeout as sleep } from 'node:timers/promises';
import { Offline } from '../../../../addons/remote/schema/machine';
import type { Actor, Evidence } from '../../../../core/evidence';
import { HOW_TO_ALLOW } from '../../../../core/hosts';
import { withheldNotice } from '../../../../core/withheld-text';
import { outputSignature } from '../../../../engine/digests';
import type { Session } from '../../../../engine/session';
import { OutputFile, outputOf } from '../../../../platform/store/evidence-files';
import { startHeartbeat } from '../../../../platform/store/heartbeat';
import { type Mask, maskInPieces } from '../../../../platform/workspace/secrets';
import type { Command, CommandEnding, Workspace } from '../../../../platform/workspace/workspace';
import { isTainted } from '../../model/fence/policy';
import { writeRefusalNotice } from '../../model/shell/write-refusal';
import { MAX_JOBS } from '../../schema/jobs/state';
import { recordUnsavedWaits, unsavedNamedIn } from '../edits/unsaved-waits';
import { type ChangeTracker, changeTrackerOf, type TrackedCommand } from '../tracking/change-tracker';
import { type AgentCheckout, CheckoutTracker } from '../tracking/checkout-tracker';
import { commandEnvironment } from './environment';

/** How much of an unfinished output line is held back, in case it is the start of a secret that must be masked. */
const LONGEST_SECRET = 8192;
/** The pause between reads of leftover processes' output, so that a noisy one cannot keep the runner busy. */
const CHILDREN_PAUSE_MS = 10;

const NO_ROOM = `${MAX_JOBS} jobs were running, so whatever this command started has ended with it. Stop those that you do not need.`;

/** What a git command that the owner has allowed, such as `git push`, needs to sign in and to sign. */
const GIT_LOGINS = ['ssh', 'gpg', 'git', 'gh', 'keyring', 'proxy'];

export interface FencedCommand extends Pick<Command, 'env' | 'relayFolder' | 'isReadOnly'> {
  by: Actor;
  command: string;
  cwd?: string;
  timeoutSeconds: number;
  /** The command's standard input. */
  input?: string;
  /** Runs the command outside the sandbox, because the owner has allowed something that the sandbox would prevent. */
  unconfined?: boolean;
  /** Processes that the command leaves behind keep running. */
  keepsChildren?: boolean;
  /** The command is an outside agent. See `Command.isPeer`. */
  isPeer?: boolean;
  /** Runs the command there, and not in the work tree. */
  checkout?: AgentCheckout;
}

/**
 * Runs one command that `ChangeTracker` has begun to track. It stores the output with secrets masked, records the
 * result as evidence, and follows any processes left behind until they end too.
 */
export class RunningCommand {
  /** Resolves with undefined if the command was interrupted. */
  readonly result: Promise<Evidence | undefined>;
  /** Resolves once all the command's processes have ended, which may be later than `result`. */
  readonly ended: Promise<void>;
  readonly handle: Promise<number>;
  private readonly mask: ReturnType<typeof maskInPieces>;
  private file?: OutputFile;
  private isInterrupted = false;

  constructor(
    private readonly session: Session,
    readonly fenced: FencedCommand,
    readonly tracked: TrackedCommand,
    private readonly confined: boolean,
    secretLines: Mask,
  ) {
    const { by, command, cwd, input, timeoutSeconds, keepsChildren, isPeer, checkout } = fenced;
    const setting = commandEnvironment(session, by, confined, isPeer);
    const stopHeartbeat = startHeartbeat(session.store);
    this.mask = maskInPieces(secretLines, LONGEST_SECRET);
    this.handle = this.workspace.start({
      command,
      cwd,
      input,
      timeoutSeconds,
      keepsChildren,
      checkout: checkout?.handle,
      ...setting,
      ...(fenced.unconfined && { access: { allowed: [...session.mission.options.allowSecrets, ...GIT_LOGINS] } }),
      env: { ...setting.env, ...fenced.env },
      relayFolder: fenced.relayFolder,
      isReadOnly: fenced.isReadOnly,
    });
    tracked.handle = this.handle;
    this.result = this.follow(0, (ending) => this.recordResult(ending));
    this.ended = this.result
      .then(async (evidence) => {
        if (evidence?.leftRunning) await this.follow(CHILDREN_PAUSE_MS, (ending) => this.recordChildren(ending));
      })
      .finally(stopHeartbeat);
    // Avoids an unhandled rejection. Callers learn of a failure through `result` first.
    this.ended.catch(() => undefined);
  }

  /** Whether files that the command must not change were changed while it ran, which voids its result. */
  get isTainted(): boolean {
    const { by, command, undone } = this.tracked;
    return isTainted(this.session.mission, undone, by === 'acceptance' ? { command } : undefined);
  }

  outputSoFar(): string {
    this.file?.flush();
    return outputOf(this.session.store, this.tracked.id);
  }

  /** Ends the command, and records a result that says that it was stopped. */
  async stop(): Promise<void> {
    await this.endProcesses();
    await this.ended;
  }

  /** Ends the command, and records an interruption instead of a result. */
  interrupt(): Promise<void> {
    this.isInterrupted = true;
    return this.stop();
  }

  private get workspace(): Workspace {
    return this.fenced.checkout ? this.session.home : this.session.workspace;
  }

  private endProcesses(): Promise<void> {
    return this.handle.then(
      (handle) => this.workspace.end(handle),
      () => undefined,
    );
  }

  private async follow<Result>(pauseMs: number, record: (ending: CommandEnding) => Result): Promise<Result> {
    const { checkout } = this.fenced;
    const tracker: Pick<ChangeTracker, 'end'> = checkout
      ? new CheckoutTracker(this.session, checkout)
      : changeTrackerOf(this.session);
    try {
      const ending = await this.storeOutput(pauseMs);
      return await tracker.end(this.tracked, () => record(ending), ending.leftRunning);
    } catch (error) {
      await this.endProcesses();
      // A command cut off by a lost connection stays open, so that its changes are handled when the machine is back.
      await tracker.end(this.tracked, () => error instanceof Offline || this.recordInterruption());
      throw error;
    }
  }

  private async storeOutput(pauseMs: number): Promise<CommandEnding> {
    const { workspace } = this;
    const { store } = this.session;
    const handle = await this.handle;
    const file = (this.file ??= new OutputFile(store, this.tracked.id));
    for (;;) {
      const next = await workspace.progress(handle);
      file.add(this.mask('output' in next ? next.output : undefined));
      if ('exitCode' in next) {
        file.flush();
        return next;
      }
      if (pauseMs > 0) await sleep(pauseMs);
    }
  }

  private recordResult(ending: CommandEnding): Evidence | undefined {
    const { exitCode, timedOut, seconds, stopped, leftRunning, refused } = ending;
    if (this.isInterrupted && !leftRunning) return void this.recordInterruption();
    const { id, by, command, tree, disturbed } = this.tracked;
    const output = outputOf(this.session.store, id);
    const notices = [...this.tracked.notices.splice(0), ...(this.confined ? writeRefusalNotice(output) : [])];
    if (refused) notices.push(refusedHostsNotice(refused, by));
    if (this.confined && by === 'development')
      recordUnsavedWaits(this.session, unsavedNamedIn(this.session, command, output));
    const { keepsChildren, isPeer } = this.fenced;
    if (exitCode !== 0 && !stopped) notices.push(...withheldNotice(this.session.mission, command, output));
    if (by !== 'runner' && !keepsChildren && !isPeer) notices.push(NO_ROOM);
    const evidence: Evidence = {
      ...{ id, by, kind: 'command', command, cwd: this.fenced.cwd, exitCode, timedOut, seconds },
      snapshot: tree,
      tainted: this.isTainted,
      ...(by !== 'runner' && { gist: outputSignature(command, output) }),
      // An outside agent's exit code says nothing about its work.
      ...((stopped || isPeer) && { stopped: true }),
      ...(leftRunning && { leftRunning }),
      ...(disturbed && { disturbed }),
      ...(notices.length > 0 && { notices }),
    };
    this.session.record({ type: 'evidence_recorded', evidence });
    return evidence;
  }

  private recordChildren({ timedOut, stopped }: CommandEnding): void {
    const { id, notices } = this.tracked;
    const ending = timedOut ? 'deadline' : stopped ? 'stopped' : 'exited';
    this.session.record({ type: 'children_ended', id, ending, notices: notices.splice(0) });
  }

  private recordInterruption(): void {
    const { id, command } = this.tracked;
    this.session.record({ type: 'command_interrupted', id, command });
  }
}

function refusedHostsNotice(hosts: string[], by: Actor): string {
  const advice =
    by === 'development'
      ? 'If the work needs one, ask the owner: handoff with status "blocked", and the host in "hosts".'
      : `If the work needs one, say so. ${HOW_TO_ALLOW}`;
  return `The sandbox refused connections to ${hosts.join(', ')}. Do not work around it. ${advice}`;
}
