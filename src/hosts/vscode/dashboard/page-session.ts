import * as vscode from 'vscode';
import { describeEvent } from '../../../app/describe-event';
import type { Role } from '../../../core/conversation';
import { COMMAND } from '../../../core/editor-command-ids';
import { messageOf } from '../../../lib/user-error';
import { Feed } from '../../../reports/dashboard/feed';
import type { Request } from '../../../reports/dashboard/request';
import type { Draft, DraftBox, HostMessage, Parts } from '../../../reports/dashboard/state';
import { recordVisit, type Visits } from '../../../reports/dashboard/visits';
import { ConversationView } from '../../client/conversation-view';
import type { MissionView } from '../../client/mission-view';
import type { MissionFollower } from '../mission/follower';
import { answerableItems } from '../mission/question-actions';
import { isWorking } from '../mission/status-summary';
import { type Action, GIVE_ADVICE, PAUSE } from '../ui/actions';
import type { Drafts } from '../ui/drafts';
import { perform, showMessage } from '../ui/messages';
import { draftNames } from '../ui/mission-drafts';
import { evidencePreviewsOf } from './evidence-previews';
import { keyOf, statusViewOf, withTypedText } from './status-view';

/** How many events are processed before yielding to the event loop. */
const BATCH_SIZE = 5000;
const VISITS_KEY = 'dashboardLooks';
const MAX_REMEMBERED = 20;
const REMEMBER_MS = 10_000;

export interface DashboardServices {
  follower: MissionFollower;
  drafts: Drafts;
  memory: vscode.Memento;
}

/** Connects one mission to one load of the dashboard's page: sends it changes, and handles its requests. */
export class PageSession {
  private readonly feed: Feed;
  private eventsRead = 0;
  private isFirst = true;
  private watching: { role: Role; conversation?: string };
  private read: { view: ConversationView; problem?: string } | undefined;
  private drafts: Partial<Record<DraftBox, Draft>> = {};
  private sendCount = 0;
  private revision = 0;
  private visits: Visits;
  private rememberedAt = 0;

  constructor(
    private readonly services: DashboardServices,
    private readonly view: MissionView,
    private readonly post: (message: HostMessage) => void,
  ) {
    const { mission } = view;
    this.feed = new Feed(mission, vscode.l10n.t);
    this.watching = { role: mission.stage === 'approved' ? 'development' : 'master' };
    this.visits = this.allVisits().find(([id]) => id === mission.id)?.[1] ?? {};
  }

  /** Sends the page what has changed. While part of a long history is unprocessed, returns true and sends nothing. */
  update(): boolean {
    const { view, summary } = this.services.follower;
    if (view !== this.view || !summary) return false;
    const events = view.history.slice(this.eventsRead, this.eventsRead + BATCH_SIZE);
    this.feed.record(events);
    this.eventsRead += events.length;
    if (this.eventsRead < view.history.length) return true;
    const now = Date.now();
    const { focused, active } = vscode.window.state;
    if (this.isFirst || (focused && active)) this.noteVisit(now);
    const status = statusViewOf(summary, this.actions(), answerableItems(view.mission));
    const since = this.visits.since ?? { seq: 0 };
    const drafts = { answer: this.draft('answer'), message: this.draft('message') };
    const changes = this.feed.changes({ status, since, watched: this.watch(), drafts }, now);
    if (changes) this.post({ type: 'changes', isFirst: this.isFirst, now, ...changes });
    this.isFirst = false;
    return false;
  }

  async handleCommand(request: Exclude<Request, { type: 'ready' | 'start' }>): Promise<void> {
    switch (request.type) {
      case 'choose': {
        const items = this.view ? answerableItems(this.view.mission) : [];
        const action = [...this.actions(), ...items.flatMap(({ actions }) => actions)].find(
          (each) => keyOf(each) === request.key,
        );
        if (action) await perform(this.withAdvice(action) ?? withTypedText(action, request.text));
        else
          showMessage('info', vscode.l10n.t('The mission has moved on since that was offered, so nothing was sent.'));
        if (request.text !== undefined) this.sendCount++;
        return;
      }
      case 'say':
        await run(COMMAND.sendMessage, request.text);
        this.sendCount++;
        return;
      case 'draft': {
        // Save to the draft that the page was last shown, since the mission may be at another question by now.
        const shown = this.drafts[request.box];
        if (!shown) return;
        this.drafts[request.box] = { ...shown, text: request.text };
        return this.services.drafts.set(shown.name, request.text);
      }
      case 'seen':
        this.rememberedAt = 0;
        this.visits = { since: { seq: this.eventsRead, at: Date.now() } };
        return this.noteVisit(Date.now());
      case 'watch':
        this.watching = request;
        return;
      case 'evidence': {
        const { assertion } = request;
        return this.post({ type: 'evidence', assertion, previews: await evidencePreviewsOf(this.view, assertion) });
      }
      case 'open':
        return this.open(request);
    }
  }

  private actions(): Action[] {
    const { summary } = this.services.follower;
    if (!summary) return [];
    return isWorking(summary) ? [...summary.actions, PAUSE] : summary.actions;
  }

  private draft(box: DraftBox): Draft {
    const name = draftNames(this.view.mission)[box];
    const [shown, text] = [this.drafts[box], this.services.drafts.get(name)];
    const revision = shown?.name === name && shown.text === text ? shown.revision : ++this.revision;
    return (this.drafts[box] = { name, sendCount: this.sendCount, revision, text });
  }

  /** Turns Resume into Give Advice if a blocked mission's box holds text. Giving advice also resumes the mission. */
  private withAdvice({ command }: Action): Action | undefined {
    const { mission } = this.view;
    const advice = this.services.drafts.get(draftNames(mission).answer);
    const isMeant = command === COMMAND.resumeMission && mission.halt?.status === 'blocked' && advice.trim() !== '';
    return isMeant ? withTypedText(GIVE_ADVICE, advice) : undefined;
  }

  /** Reads the chosen conversation, or else the role's latest. Only ids from the journal are used as file names. */
  private watch(): Parts['watched'] {
    const { role, conversation: chosen } = this.watching;
    const { conversations } = this.view.mission;
    const { id } =
      conversations.findLast((each) => each.role === role && (chosen ? each.id === chosen : !each.isSubagent)) ??
      conversations.findLast((each) => each.role === role) ??
      {};
    if (id !== this.read?.view.id) {
      this.feed.transcript.clear();
      this.read = id === undefined ? undefined : { view: new ConversationView(this.view.store, id) };
    }
    const { read } = this;
    try {
      if (read && !read.problem) for (const message of read.view.readNew()) this.feed.transcript.record(message);
    } catch (error) {
      if (read) read.problem = messageOf(error);
    }
    return { role, conversation: id, isPinned: id !== undefined && id === chosen, problem: read?.problem };
  }

  private async open({ what, id }: Extract<Request, { type: 'open' }>): Promise<void> {
    if (what === 'slice') return run(COMMAND.reviewSlice, { mission: this.view.mission.id, slice: id });
    if (what === 'assertion') return run(COMMAND.openEvidence, { id });
    if (what === 'entry') {
      const text = this.feed.transcript.whole(Number(id));
      return text === undefined ? undefined : run(COMMAND.openDetail, { kind: 'text', id: this.read?.view.id, text });
    }
    const event = this.view.history[Number(id) - 1];
    const line = event && describeEvent(event, vscode.l10n.t);
    if (!line) return;
    const text = `${vscode.l10n.t(line.who)}, ${new Date(event.at).toLocaleString()}\n\n${line.text}`;
    const evidence = line.evidence ? [line.evidence] : [];
    return run(COMMAND.openDetail, { kind: 'text', id: vscode.l10n.t('Event {0}', id), text, evidence });
  }

  private noteVisit(now: number): void {
    this.visits = recordVisit(this.visits, { seq: this.eventsRead, at: now });
    if (now - this.rememberedAt < REMEMBER_MS) return;
    this.rememberedAt = now;
    const { id } = this.view.mission;
    const others = this.allVisits().filter(([each]) => each !== id);
    void this.services.memory.update(VISITS_KEY, [[id, this.visits], ...others].slice(0, MAX_REMEMBERED));
  }

  private allVisits(): [mission: string, visits: Visits][] {
    return this.services.memory.get(VISITS_KEY, []);
  }
}

async function run(command: string, argument: unknown): Promise<void> {
  await vscode.commands.executeCommand(command, argument);
}
