import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import { version } from '../../package.json';
import { copyCli } from '../client/cli-copy';
import { callCli, type Cli, commandMission, startRunner } from '../client/cli-process';
import type { MissionView, Repository } from '../client/mission-view';
import { runningMission } from '../client/running-mission';
import { sendCommand } from '../client/send-command';
import type { Options } from '../domain/options';
import type { Launch, OwnerCommand } from '../domain/owner-command';
import { Refusal } from '../domain/refusal';
import { COMMAND } from './actions';
import type { MissionFollower } from './follower';
import type { ModelStore } from './model-store';
import { Setback } from './setback';

const WIND_DOWN_MS = 20_000;
const NO_SCOPE = { allow: [], forbid: [] };

/** Every effect that the editor has on a mission. When one of these returns, the follower has seen its outcome. */
export class MissionControl {
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly follower: MissionFollower,
    private readonly models: ModelStore,
  ) {}

  /** Gives what the runner wants the owner to know. */
  async start(repository: Repository, goal: { path?: string; text: string }): Promise<string[]> {
    const launch: Launch = { type: 'start', goal, options: {}, scope: NO_SCOPE };
    const { id, notices } = await this.launch(repository, launch);
    await this.follower.follow(repository, id);
    return notices;
  }

  resume(view: MissionView, options: Partial<Options> = {}): Promise<string[]> {
    return this.follower.during(() => this.carryOn(view, options));
  }

  /** Works with a runner alive or without. An answer to a question also starts the runner that is to act on it. */
  send(view: MissionView, command: OwnerCommand): Promise<void> {
    return this.follower.during(async () => {
      const { halt } = view.mission;
      await commandMission(await this.cli(view.repository.root), view.store, command);
      const isAnswer = command.type === 'approve' || command.type === 'reject';
      const isHeld = halt && !(halt.status === 'paused' && halt.cause === 'owner');
      if (!isAnswer || isHeld) return;
      if (halt || (await runningMission(view.repository))?.id !== view.store.id) await this.carryOn(view, {});
    });
  }

  /** For what matters only to a living runner. It waits for nothing else, and never fails. */
  async tell(view: MissionView, command: OwnerCommand): Promise<void> {
    await sendCommand(view.store, command).catch(() => undefined);
  }

  /** Runs a command of the CLI in a folder, and gives what it printed. */
  async call(folder: string, args: string[]): Promise<string> {
    return callCli(await this.cli(folder), args);
  }

  async refuseSecondRunner(repository: Repository): Promise<void> {
    const running = await runningMission(repository);
    if (!running) return;
    throw new Setback(
      `Mission ${running.id} is already running in this folder, and a folder has one runner at a time. ` +
        'Let it finish, or pause or stop it first.',
      [{ title: 'Show Progress', command: COMMAND.switchFolder, args: [repository.root] }],
    );
  }

  private async carryOn({ repository, store, mission }: MissionView, options: Partial<Options>): Promise<string[]> {
    // The runner of a mission that has just halted may still be ending its commands.
    const deadline = Date.now() + WIND_DOWN_MS;
    while (mission.halt && Date.now() < deadline && (await runningMission(repository))?.id === store.id)
      await sleep(100);
    return (await this.launch(repository, { type: 'resume', id: store.id, options, scope: NO_SCOPE })).notices;
  }

  private async launch(repository: Repository, launch: Launch): Promise<{ id: string; notices: string[] }> {
    const settings = await this.models.settings();
    try {
      return await startRunner(await this.cli(repository.root), { launch, settings });
    } catch (error) {
      // The runner's own refusal of this is worded for the terminal.
      if (error instanceof Refusal) await this.refuseSecondRunner(repository);
      throw error;
    }
  }

  private async cli(folder: string): Promise<Cli> {
    const storage = join(this.context.globalStorageUri.fsPath, 'runners');
    return { script: await copyCli(this.context.asAbsolutePath('dist/cli.js'), version, storage), folder };
  }
}
