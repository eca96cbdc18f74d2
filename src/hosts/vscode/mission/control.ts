import { join } from 'node:path';
import * as vscode from 'vscode';
import { version } from '../../../../package.json';
import type { OwnerCommand } from '../../../app/commands';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import type { ModelSettings } from '../../../core/models/settings';
import type { Options } from '../../../core/options';
import type { Launch, Outcome } from '../../../core/owner-command';
import { UserError } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import { copyCli } from '../../client/cli-copy';
import { callCli, type Cli, type CliCall, commandMission, startRunner } from '../../client/cli-process';
import { withScriptedModel } from '../../client/example-process';
import { MissionView } from '../../client/mission-view';
import { hasRunner, runnerGone, runningMission } from '../../client/running-mission';
import { sendCommand } from '../../client/send-command';
import { pathIn } from '../documents/paths';
import { ExampleCopies } from '../example/copies';
import type { ModelStore } from '../models/model-store';
import { ActionableError } from '../ui/actionable-error';
import type { Action } from '../ui/actions';
import { showMessage } from '../ui/messages';
import type { MissionFollower } from './follower';
import { askingWithoutSandbox } from './no-sandbox';
import { openFolders } from './repositories';
import { processSettings } from './runner-process';

const STARTED = 'startedRunners';
const MAX_REMEMBERED = 50;
const NO_SCOPE = { allow: [], forbid: [] };

/**
 * Starts, resumes and sends commands to missions. `start`, `resume`, `send` and `gate` return only after the follower
 * has read their outcome.
 */
export class MissionControl {
  readonly examples: ExampleCopies;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly follower: MissionFollower,
    private readonly models: ModelStore,
  ) {
    const storage = join(context.globalStorageUri.fsPath, 'examples');
    this.examples = new ExampleCopies(context.asAbsolutePath('dist/example.js'), storage);
  }

  /** Starts a mission and follows it. Returns the runner's notices for the owner. */
  async start(
    repository: Repository,
    start: Omit<Extract<Launch, { type: 'start' }>, 'type'>,
    isScripted = false,
  ): Promise<string[]> {
    const folder = openFolders().find(({ uri }) => pathIn(repository.root, uri) !== undefined)?.uri.fsPath;
    const { id, notices } = await this.launch(repository, { type: 'start', folder, ...start }, isScripted);
    await this.follower.follow(repository, id);
    return notices;
  }

  resume(view: MissionView, options: Partial<Options> = {}): Promise<string[]> {
    return this.follower.pollAfter(() => this.startResumed(view, options));
  }

  /**
   * Sends a command, whether or not a runner is alive. If it answers the open question or reopens a finished mission,
   * this also starts a runner, unless the command is declared with `startsNoRunner`.
   */
  send(view: MissionView, command: OwnerCommand): Promise<Outcome> {
    return this.follower.pollAfter(async () => {
      const { halt, question, proof } = view.mission;
      // A finished mission's runner is about to exit, so it would accept the command and never act on it.
      if (proof) await runnerGone(view.store);
      const outcome = await commandMission(await this.cli(view.repository.root), view.store, command);
      for (const warning of outcome.warnings ?? []) showMessage('warning', warning);
      // The declarations are imported here so that they are not loaded at activation.
      const { declarationOf } = await import('../../../app/commands');
      const mayRelease = (question || proof) && !declarationOf(command).startsNoRunner;
      if (mayRelease && (halt || !(await hasRunner(view.store)))) {
        const after = await MissionView.open(view.repository, view.store.id);
        if (isReleased(after.mission)) await this.startResumed(after, {});
      }
      return outcome;
    });
  }

  /** Sends a command only if a runner is alive. Does not wait for the follower, and ignores errors. */
  async sendIfRunning({ store }: Pick<MissionView, 'store'>, command: OwnerCommand): Promise<void> {
    await sendCommand(store, command).catch(() => undefined);
  }

  /** Runs a CLI command in a folder, and returns its output. */
  async call(folder: string, args: string[], how?: CliCall): Promise<string> {
    return callCli(await this.cli(folder), args, how);
  }

  /** Runs the gate, and waits for it to finish. */
  async gate({ repository, store, mission }: MissionView): Promise<void> {
    await this.refuseSecondRunner(repository);
    const args = ['gate', store.id, '--json', '--settings-on-input'];
    await this.withModels(repository, this.examples.isScripted({ repository, mission }), (settings) =>
      this.call(repository.root, args, { input: JSON.stringify(settings), answers: [1] }),
    );
    await this.follower.refresh();
  }

  /** Whether a window of this editor started this runner, rather than a terminal. */
  hasStarted(mission: string, pid: number): boolean {
    return this.started().includes(`${mission} ${pid}`);
  }

  async refuseSecondRunner(repository: Repository, actions: Action[] = []): Promise<void> {
    const running = await runningMission(repository);
    if (!running) return;
    throw new ActionableError(
      vscode.l10n.t(
        'Mission {0} is already running in this folder, and a folder has one runner at a time. Let it finish, or pause or stop it first.',
        running.id,
      ),
      [...actions, { title: vscode.l10n.t('Show Progress'), command: COMMAND.switchFolder, args: [repository.root] }],
    );
  }

  private started(): string[] {
    return this.context.globalState.get(STARTED, []);
  }

  private async startResumed(
    { repository, store, mission }: MissionView,
    options: Partial<Options>,
  ): Promise<string[]> {
    // The runner of a mission that has just halted may still be ending its commands.
    if (mission.halt) await runnerGone(store);
    const launch: Launch = { type: 'resume', id: store.id, options, scope: NO_SCOPE };
    return (await this.launch(repository, launch, this.examples.isScripted({ repository, mission }))).notices;
  }

  private async launch(
    repository: Repository,
    launch: Launch,
    isScripted: boolean,
  ): Promise<{ id: string; notices: string[] }> {
    try {
      const runner = await this.withModels(repository, isScripted, async (settings) =>
        askingWithoutSandbox(await this.cli(repository.root), (cli) => startRunner(cli, { launch, settings })),
      );
      void this.context.globalState.update(
        STARTED,
        [`${runner.id} ${runner.pid}`, ...this.started()].slice(0, MAX_REMEMBERED),
      );
      return runner;
    } catch (error) {
      // The runner words this error for the terminal, so it is replaced by one with buttons.
      if (error instanceof UserError && error.message.includes('already running'))
        await this.refuseSecondRunner(repository);
      throw error;
    }
  }

  /** Calls `use` with the model settings. The scripted example never reads the owner's settings or keys. */
  private async withModels<Result>(
    { root }: Repository,
    isScripted: boolean,
    use: (settings: ModelSettings) => Promise<Result>,
  ): Promise<Result> {
    return isScripted ? withScriptedModel(this.examples.program, root, use) : use(await this.models.settings());
  }

  async cli(folder: string): Promise<Cli> {
    const storage = join(this.context.globalStorageUri.fsPath, 'runners');
    const script = await copyCli(this.context.asAbsolutePath('dist/cli.js'), version, storage);
    return { script, folder, ...(await processSettings()) };
  }
}

/** Whether the mission can continue: it is unfinished, has no open question, and is at most paused by the owner. */
function isReleased({ question, halt, proof }: Mission): boolean {
  return !question && !proof && (!halt || (halt.status === 'paused' && halt.cause === 'owner'));
}
