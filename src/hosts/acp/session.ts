import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ContentBlock, PromptResponse, StopReason } from '@agentclientprotocol/sdk';
import type { OwnerCommand } from '../../app/commands';
import { questionForOwner } from '../../app/questions';
import { NO_USAGE, type Usage } from '../../core/conversation';
import type { Event } from '../../core/events';
import type { Question } from '../../core/question';
import { addUsage, totalUsage } from '../../core/spending/budget';
import { hasEnded } from '../../core/status';
import { messageOf, UserError } from '../../lib/user-error';
import { queue } from '../../platform/workspace/queue';
import type { RunFlags } from '../cli/run-options';
import { MissionView } from '../client/mission-view';
import { runnerGone } from '../client/running-mission';
import { commandOf, intentOf, type SeenQuestion, SLASH_COMMANDS } from './intent';
import type { Launcher } from './launcher';
import { type Prompt, readPrompt } from './prompt-content';
import type { QuestionOption } from './question-options';
import type { SessionClient } from './session-client';
import { message, outcomeOf, stateUpdates, updatesOf } from './updates';

const POLL_MS = 200;
/** A client that cancels a turn dismisses its permission request too, and the two messages can come in either order. */
const CANCEL_GRACE_MS = 300;

interface Shown extends SeenQuestion {
  /** Set while the permission request is open. */
  request?: AbortController;
}

/**
 * One ACP session: a mission and its follow-ups. It reads their journals and sends commands, as the other hosts do. A turn
 * lasts until the mission is done, has halted, or needs typed words. Updates and questions also flow between turns.
 */
export class AcpSession {
  /** Prompts, answers, cancels and polls run one at a time, in the order in which they came. */
  private readonly inOrder = queue();
  private readonly closing = new AbortController();
  /** The session's missions. The last is the one that it follows. */
  private readonly views: MissionView[] = [];
  private endTurn?: (reason: StopReason) => void;
  private shown?: Shown;
  /** The last event at the time when the client was told the outcome. */
  private toldAt?: Event;

  constructor(
    readonly launcher: Launcher,
    private readonly client: SessionClient,
  ) {}

  /** Sends the whole history of these missions. */
  async replay(ids: string[]): Promise<void> {
    for (const id of ids) {
      const view = await this.open(id, true);
      if (view.runnerPid === null) await this.tellOutcome(view);
      this.launcher.models.restore(Object.values(view.mission.runner?.models ?? {}));
    }
  }

  /** Follows the journal until the session is closed. */
  async follow(): Promise<void> {
    await this.client.send({ sessionUpdate: 'available_commands_update', availableCommands: SLASH_COMMANDS });
    while (!this.closing.signal.aborted) {
      await this.inOrder(() => this.poll().catch((error: unknown) => this.abandon(error)));
      await sleep(POLL_MS);
    }
  }

  async prompt(blocks: ContentBlock[]): Promise<PromptResponse> {
    // Words answer only a question that the owner could see when they sent them.
    const { shown } = this;
    const stopReason = await new Promise<StopReason>((resolve, reject) => {
      this.inOrder(async () => {
        const scratch = await mkdtemp(join(tmpdir(), 'longhaul-prompt-'));
        try {
          await this.obey(await readPrompt(blocks, this.launcher.repository.root, scratch), shown);
        } finally {
          await rm(scratch, { recursive: true, force: true });
        }
        this.finishTurn('end_turn');
        this.endTurn = resolve;
        this.toldAt = undefined;
      }).catch(reject);
    });
    // Token counts are still a draft of the protocol, but benchmarks read them here.
    const { inputTokens, outputTokens, cachedTokens: cachedReadTokens } = this.usage();
    const usage = { totalTokens: inputTokens + outputTokens, inputTokens, outputTokens, cachedReadTokens };
    return { stopReason, usage } as PromptResponse;
  }

  /** Pauses the mission, and ends the turn once its commands have stopped. */
  cancel(): Promise<void> {
    return this.inOrder(async () => {
      const view = this.views.at(-1);
      try {
        if (!view) return;
        await this.read(view);
        if (view.mission.proof || view.mission.halt) return;
        await this.launcher.send(view, { type: 'pause' });
        await runnerGone(view.store);
        await this.read(view);
        await this.tellOutcome(view);
      } catch (error) {
        await this.client.tell(`The mission could not be paused: ${messageOf(error)}`);
      } finally {
        this.withdraw();
        this.finishTurn('cancelled');
      }
    });
  }

  /** Stops following. The mission goes on. */
  close(): void {
    this.closing.abort();
    this.withdraw();
    this.finishTurn('cancelled');
  }

  private async obey({ text, images }: Prompt, shown: Shown | undefined): Promise<void> {
    const intent = intentOf(text);
    const view = this.views.at(-1);
    if (view) await this.read(view);
    const open = view && questionForOwner(view.mission);
    const seen = open && shown?.question.seq === open.seq ? shown : undefined;
    if (intent.kind === 'words' && (!view || (hasEnded(view.mission) && !seen?.chosen))) {
      if (!text) throw new UserError('The mission needs a goal. Say in words what you want done.');
      if (view) await runnerGone(view.store);
      const { id, notices } = await this.launcher.start(text, images, view?.mission.proof && view.mission.id);
      await this.open(id, false);
      return this.client.tell(...notices);
    }
    if (!view) throw new UserError('This session has no mission yet. Send its goal first.');
    const command = commandOf(intent, view.mission, seen);
    if (command?.type === 'say') await this.send(view, { ...command, image: images });
    else if (command) await this.send(view, command);
    if (images.length > 0 && command?.type !== 'say')
      await this.send(view, { type: 'say', text: 'These images go with my last answer.', image: images });
    if (intent.kind === 'stop') return;
    // A question that is still open is asked again.
    this.withdraw();
    this.shown = undefined;
    await this.resume(view, intent.kind === 'resume' ? intent.flags : {});
  }

  private async send(view: MissionView, command: OwnerCommand): Promise<void> {
    const { warnings = [] } = await this.launcher.send(view, command);
    await this.read(view);
    await this.client.tell(...warnings);
  }

  /** Starts a runner, unless one is at work or the mission is done. */
  private async resume(view: MissionView, flags: RunFlags): Promise<void> {
    const { mission } = view;
    if (mission.proof) return;
    if (view.runnerPid !== null && !mission.halt) {
      if (Object.keys(flags).length === 0) return;
      // A runner takes options only when it starts.
      await this.send(view, { type: 'pause' });
    }
    await this.client.tell(...(await this.launcher.resume(view, flags)).notices);
  }

  private async poll(): Promise<void> {
    const view = this.views.at(-1);
    if (!view || this.closing.signal.aborted) return;
    await this.read(view);
    const { mission } = view;
    const question = mission.halt ? undefined : questionForOwner(mission);
    if (question?.seq !== this.shown?.question.seq) {
      this.withdraw();
      if (question) this.ask(view, question);
    }
    const isLeftOpen = question !== undefined && question.seq === mission.question?.seq;
    if (this.shown?.request || !(view.runnerPid === null || isLeftOpen || this.shown?.chosen)) return;
    if (view.runnerPid === null || isLeftOpen) await this.tellOutcome(view);
    this.finishTurn('end_turn');
  }

  private ask(view: MissionView, question: Question): void {
    const request = new AbortController();
    const shown: Shown = (this.shown = { question, request });
    const asking = async (): Promise<void> => {
      const option = await this.client.ask(view, question, request.signal);
      if (!option) await sleep(CANCEL_GRACE_MS);
      await this.inOrder(async () => {
        if (option && !request.signal.aborted) await this.answer(view, shown, option);
      });
    };
    void asking()
      .catch((error: unknown) => this.client.tell(messageOf(error)))
      .finally(() => (shown.request = undefined));
  }

  private async answer(view: MissionView, shown: Shown, { sends, fallback: text }: QuestionOption): Promise<void> {
    const question = shown.question.seq;
    if (!sends) return;
    if (sends.type !== 'reject') await this.send(view, { ...sends, question });
    else if (text) await this.send(view, { ...sends, text, question });
    else {
      shown.chosen = sends;
      this.toldAt = view.history.at(-1);
      return this.client.tell('Type your answer, and send it.');
    }
    // A pause that came meanwhile stays.
    if (!view.mission.halt) await this.resume(view, {});
  }

  private withdraw(): void {
    this.shown?.request?.abort();
    if (this.shown) this.shown.request = undefined;
  }

  private async open(id: string, isReplay: boolean): Promise<MissionView> {
    const view = await MissionView.open(this.launcher.repository, id);
    this.withdraw();
    this.shown = undefined;
    this.views.push(view);
    await this.show(view, view.history, isReplay);
    return view;
  }

  private async read(view: MissionView): Promise<void> {
    await this.show(view, await view.refresh(), false);
  }

  private async show(view: MissionView, events: Event[], isReplay: boolean): Promise<void> {
    for (const event of events) await this.client.send(...(await updatesOf(view, event, isReplay)));
    if (events.length > 0) await this.client.sendChanged(stateUpdates(view.mission, this.usage()));
  }

  private async tellOutcome({ history, mission }: MissionView): Promise<void> {
    this.withdraw();
    if (this.toldAt !== history.at(-1)) await this.client.send(message(outcomeOf(mission)));
    this.toldAt = history.at(-1);
    // A halted mission asks nothing, but the outcome names its open question.
    const question = mission.halt && questionForOwner(mission);
    if (question && question.seq !== this.shown?.question.seq) this.shown = { question };
  }

  /** Lets go of a mission that can no longer be read, as when it has been deleted. */
  private async abandon(error: unknown): Promise<void> {
    this.views.length = 0;
    this.withdraw();
    await this.client.tell(`The mission can no longer be followed: ${messageOf(error)}`);
    this.finishTurn('end_turn');
  }

  private finishTurn(reason: StopReason): void {
    this.endTurn?.(reason);
    this.endTurn = undefined;
  }

  private usage(): Usage {
    return this.views.map(({ mission }) => totalUsage(mission)).reduce(addUsage, NO_USAGE);
  }
}
