import type { GivenServer } from '../../addons/mcp/schema/given-server';
import type { OwnerCommand } from '../../app/commands';
import type { Options } from '../../core/options';
import type { Launch, Outcome } from '../../core/owner-command';
import { refuseAgent } from '../../features/scope/run/shell/agent-mark';
import type { Repository } from '../../platform/workspace/repository';
import { type RunFlags, settingsIn } from '../cli/run-options';
import { type Cli, commandMission, startRunner } from '../client/cli-process';
import type { MissionView } from '../client/mission-view';
import { runnerGone } from '../client/running-mission';
import type { ModelChoice } from './model-choice';

interface SessionSettings {
  repository: Repository;
  /** The session's folder, which may be below the repository's root. */
  folder: string;
  session: string;
  /** The options of `longhaul acp`. */
  flags: RunFlags;
  servers: GivenServer[];
  models: ModelChoice;
}

type Launched = { id: string; notices: string[] };

/** Starts and resumes a session's missions in detached runners, and sends them commands. */
export class Launcher {
  readonly repository: Repository;
  readonly models: ModelChoice;
  private readonly cli: Cli;
  private servers: GivenServer[];

  constructor(private readonly given: SessionSettings) {
    this.repository = given.repository;
    this.models = given.models;
    this.cli = { script: __filename, folder: given.folder };
    this.servers = given.flags.mcp === false ? [] : given.servers;
  }

  /** `after` is the finished mission that the new one follows. */
  start(goal: string, images: string[], after: string | undefined): Promise<Launched> {
    const { flags, folder, session } = this.given;
    const { worktree, machine } = flags;
    const settings = settingsIn(flags, this.repository);
    return this.launch({
      type: 'start',
      goal: { text: goal },
      images,
      after,
      worktree,
      machine,
      folder,
      session,
      ...settings,
    });
  }

  /** The mission keeps the options that `flags` leave out. */
  async resume({ store, mission }: MissionView, flags: RunFlags): Promise<Launched> {
    // The runner of a mission that has just halted may still be ending its commands.
    if (mission.halt) await runnerGone(store);
    if (flags.mcp === false) this.servers = [];
    return this.launch({ type: 'resume', id: store.id, ...settingsIn(flags, this.repository) }, mission.options);
  }

  async send({ store, mission }: MissionView, command: OwnerCommand): Promise<Outcome> {
    await refuseAgent(this.repository);
    // A finished mission's runner is about to exit, so it would accept the command and never act on it.
    if (mission.proof) await runnerGone(store);
    return commandMission(this.cli, store, command);
  }

  private launch(launch: Launch, earlier?: Options): Promise<Launched> {
    const settings = this.models.settings({ ...earlier, ...launch.options });
    return startRunner(this.cli, { launch, settings, servers: this.servers });
  }
}
