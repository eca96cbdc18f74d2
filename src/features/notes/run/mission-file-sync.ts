import { setTimeout as sleep } from 'node:timers/promises';
import { describeEvent } from '../../../app/describe-event';
import { PLAN_FILES } from '../../../core/agent-folder';
import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import type { MissionFiles, MissionFilesHost } from '../../../engine/mission-files';
import { decodeText } from '../../../lib/decode-text';
import { messageOf } from '../../../lib/user-error';
import type { MissionStore } from '../../../platform/store/layout';
import { queue } from '../../../platform/workspace/queue';
import { dataFiles, recordPages, statusFile } from '../../../reports/mission-files';
import type { PlanEdits } from '../../planning/model/amendment';
import { planFiles } from '../../planning/model/files/write-plan';
import { digestOf, isSameOffer, offerOf } from '../../planning/run/plan-edits';
import { NOTES_PAGE } from '../view/notes-page';
import { keepFacts } from './facts';
import { NotesFile } from './notes-file';
import { type Page, SharedPages } from './shared-pages';

const DELAY_MS = 200;
const LOOK_MS = 1000;
const HELD_MS = 25;
/** Writing every page takes longer as the history grows. Once it takes this long, it gets a tenth of the time at most. */
const CHEAP_MS = 100;
const PLAN_NAMES = Object.values(PLAN_FILES);

/** Keeps the mission's readable files under `.agent/` up with its state, and notices what a person writes in them. */
export class MissionFileSync implements MissionFiles {
  private readonly timeline: Event[];
  private readonly pages: SharedPages;
  private readonly notes: NotesFile;
  private latest: { seq: number; at: string };
  /** What each data file was last made to hold. */
  private readonly current = new Map<string, string>();
  /** The owner's edits to the approved plan's files, as last seen. */
  private edits = new Map<string, Page>();
  private judged = '';
  private isDeclined = false;
  private stale: 'nothing' | 'status' | 'everything' = 'everything';
  private restUntil = 0;
  private timer: NodeJS.Timeout | undefined;
  /** Like `timer`, it is set again only when its turn has come, so that a slow link gets no backlog. */
  private readonly watch = setTimeout(() => void this.keepLooking(), LOOK_MS).unref();
  private readonly enqueue = queue();
  private holds = 0;
  private cover: (() => void) | undefined;
  private failures = 0;

  constructor(
    private readonly mission: Mission,
    history: Event[],
    store: MissionStore,
    private readonly host: MissionFilesHost,
  ) {
    this.timeline = history.filter((event) => describeEvent(event));
    this.latest = { seq: history.length, at: mission.updatedAt };
    this.pages = new SharedPages(store, host);
    const journal = { path: store.journal, latest: () => this.latest, record: host.record };
    this.notes = new NotesFile(mission, this.pages, journal);
  }

  onEvent(event: Event): void {
    this.latest = event;
    if (event.type === 'amendment_declined') this.isDeclined = true;
    this.followCommands(event);
    const isRoutine = !describeEvent(event);
    this.notes.follow(isRoutine);
    if (!isRoutine) {
      this.timeline.push(event);
      this.stale = 'everything';
    } else if (this.stale === 'nothing') this.stale = 'status';
    // The owner is about to be called to these pages.
    if (this.mission.question?.seq === event.seq || this.mission.halt || this.mission.proof) this.restUntil = 0;
    this.schedule();
  }

  syncNotes(): Promise<void> {
    return this.enqueue(() => this.attempt(() => this.notes.keep()));
  }

  flush(): Promise<void> {
    return this.inTurn(() => this.writeNow());
  }

  async flushWhenFree(): Promise<void> {
    let hasWritten = false;
    while (!hasWritten && this.holds !== Infinity) {
      await this.inTurn(() => {
        hasWritten = true;
        return this.writeNow();
      });
      if (!hasWritten) await sleep(HELD_MS);
    }
  }

  async hold(): Promise<() => void> {
    void this.inTurn(() => this.write());
    await this.enqueue(() => Promise.resolve(this.holds++));
    return () => {
      if (--this.holds === 0) this.schedule();
    };
  }

  async close(): Promise<void> {
    clearTimeout(this.watch);
    await this.flush();
    clearTimeout(this.timer);
    this.holds = Infinity;
  }

  adopt(name: string, bytes: Uint8Array): void {
    this.pages.adopt(name, decodeText(bytes));
  }

  planEdits(): PlanEdits {
    return new Map([...this.edits].map(([name, { bytes }]) => [name, bytes]));
  }

  expose(): () => void {
    return this.pages.expose();
  }

  /** The pages are exposed from the start of a command with no sandbox until no command is left running. */
  private followCommands(event: Event): void {
    if (event.type === 'command_started' && !event.confined) this.cover ??= this.pages.expose();
    else if (!this.mission.jobs.window) this.cover = void this.cover?.();
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      void this.enqueue(() => Promise.resolve((this.timer = undefined)));
      void this.inTurn(() => this.write());
    }, DELAY_MS);
  }

  private async keepLooking(): Promise<void> {
    await this.inTurn(() => this.look());
    if (this.holds !== Infinity) this.watch.refresh();
  }

  private inTurn(action: () => Promise<void>): Promise<void> {
    return this.enqueue(() => this.attempt(() => this.holds === 0 && action()));
  }

  /** A mission does not depend on its files. */
  private async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      // The owner knows that a machine is offline, and its return brings every file up to date.
      if (this.mission.remote.offline || this.failures++ > 0) return;
      this.host.notice(`The files under .agent/ cannot be kept up to date, but the journal is: ${messageOf(error)}`);
    }
  }

  private async look(): Promise<void> {
    await this.pages.endExposure();
    await this.attempt(async () => (await this.pages.look(NOTES_PAGE))?.isEdited && this.notes.keep());
    if (this.mission.stage === 'approved') await this.offerEdits();
  }

  private async offerEdits(): Promise<void> {
    const [edits, earlier] = [new Map<string, Page>(), this.edits];
    const pages = await Promise.all(PLAN_NAMES.map((name) => this.pages.look(name)));
    for (const [index, name] of PLAN_NAMES.entries()) {
      const page = pages[index];
      if (!page?.isEdited) continue;
      if (this.isDeclined && earlier.get(name)?.text === page.text)
        await this.pages.setAside(name, page, `${name} is as it was approved again`);
      else edits.set(name, page);
    }
    this.edits = edits;
    this.isDeclined = false;
    const { amendment } = this.mission.planning;
    // What the same edit would do changes with the plan, as when the owner has forbidden a path since.
    const judged = `${this.timeline.length} ${digestOf(this.planEdits())}`;
    if (judged === this.judged) return;
    this.judged = judged;
    const offer = offerOf(this.mission, this.planEdits());
    if (isSameOffer(offer, amendment)) return;
    this.host.record(offer ? { type: 'amendment_offered', ...offer } : { type: 'amendment_withdrawn' });
  }

  private writeNow(): Promise<void> {
    this.stale = 'everything';
    this.restUntil = 0;
    return this.write();
  }

  private async write(): Promise<void> {
    await this.look();
    await this.attempt(() => keepFacts(this.mission, this.host.home, this.host.record));
    if (this.stale === 'nothing') return;
    await this.attempt(() => this.notes.keep());
    const startedAt = performance.now();
    if (this.stale === 'status') this.stale = 'nothing';
    else if (startedAt < this.restUntil) this.schedule();
    else {
      this.stale = 'nothing';
      await this.writeAll();
      this.restUntil = performance.now() + 10 * (performance.now() - startedAt - CHEAP_MS);
    }
    await this.writeData(...statusFile(this.mission));
  }

  private async writeAll(): Promise<void> {
    for (const [name, text] of recordPages(this.mission, this.timeline)) await this.writePage(name, text);
    for (const [name, text] of planFiles(this.mission)) {
      // Once it is written, a return to the version before is a person's doing.
      if (await this.writePage(name, text)) this.pages.written.forgetEarlier(name);
    }
    for (const [name, text] of dataFiles(this.mission)) await this.writeData(name, text);
  }

  /**
   * A page that a person has edited is left for as long as it has no news, and is then kept beside the new one. An
   * edit to the approved plan is left until the owner has answered. True if the file now has this text.
   */
  private async writePage(name: string, text: string): Promise<boolean> {
    const { pages, mission } = this;
    const page = await pages.look(name);
    // The folder may be gone as a whole, as after `git clean`.
    if (!page && pages.written.has(name)) this.current.clear();
    if (page?.text === text) {
      if (!pages.written.isLatest(name, text)) pages.adopt(name, text);
      return true;
    }
    if (page?.isEdited) {
      const isUnseen =
        mission.stage === 'approved' && PLAN_NAMES.includes(name) && this.edits.get(name)?.text !== page.text;
      if (isUnseen || mission.planning.amendment?.files.includes(name) || pages.written.isLatest(name, text))
        return false;
      await pages.setAside(name, page, `${name} is written from the journal`);
    }
    const late = await pages.write(name, text, page);
    if (late) await this.host.home.writeBytes(pages.path(name), late.bytes);
    return !late;
  }

  private async writeData(name: string, text: string): Promise<void> {
    if (this.current.get(name) === text) return;
    await this.host.home.writeBytes(this.pages.path(name), Buffer.from(text));
    this.current.set(name, text);
  }
}
