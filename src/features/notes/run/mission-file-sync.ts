import { setTimeout as sleep } from 'node:timers/promises';
import { describeEvent } from '../../../app/describe-event';
import { PLAN_FILES, PROOF_FILE } from '../../../core/agent-folder';
import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import type { MissionFiles, MissionFilesHost } from '../../../engine/mission-files';
import { decodeText } from '../../../lib/decode-text';
import { messageOf } from '../../../lib/user-error';
import { statementOf } from '../../../platform/store/evidence-files';
import type { MissionStore } from '../../../platform/store/layout';
import { queue } from '../../../platform/workspace/queue';
import { dataFiles, proofFile, recordPages, statusFile } from '../../../reports/mission-files';
import type { PlanEdits } from '../../planning/model/amendment';
import { planFiles } from '../../planning/model/files/plan-files';
import { digestOf, isSameOffer, offerOf } from '../../planning/run/plan-edits';
import { NOTES_PAGE } from '../view/notes-page';
import { keepFacts } from './facts';
import { NotesFile } from './notes-file';
import { type Page, SharedPages } from './shared-pages';

const DELAY_MS = 200;
const POLL_MS = 1000;
const RETRY_MS = 25;
/** Writing all pages slows down as the history grows. Beyond this duration, it is throttled to a tenth of the time. */
const CHEAP_MS = 100;
const PLAN_NAMES = Object.values(PLAN_FILES);

/** Syncs the mission's files under `.agent/` with its state: writes them, and picks up a person's edits to them. */
export class MissionFileSync implements MissionFiles {
  private readonly timeline: Event[];
  private readonly pages: SharedPages;
  private readonly notes: NotesFile;
  private latest: { seq: number; at: string };
  /** The text last written to each data file. */
  private readonly current = new Map<string, string>();
  /** The owner's edits to the approved plan's files, as last seen. */
  private edits = new Map<string, Page>();
  /** Identifies the edits and state last evaluated as an amendment, so that the work is not repeated. */
  private lastEvaluated = '';
  private isDeclined = false;
  private stale: 'nothing' | 'status' | 'everything' = 'everything';
  private throttledUntil = 0;
  private timer: NodeJS.Timeout | undefined;
  /** Polls for edits. Like `timer`, it is re-armed only once its task has run, so a slow link builds no backlog. */
  private readonly watch = setTimeout(() => void this.poll(), POLL_MS).unref();
  private readonly enqueue = queue();
  private holds = 0;
  private releaseExposure: (() => void) | undefined;
  private failures = 0;

  constructor(
    private readonly mission: Mission,
    history: Event[],
    private readonly store: MissionStore,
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
    this.notes.invalidate(isRoutine);
    if (!isRoutine) {
      this.timeline.push(event);
      this.stale = 'everything';
    } else if (this.stale === 'nothing') this.stale = 'status';
    // The owner is about to be notified and will read these pages, so skip the throttle.
    if (this.mission.question?.seq === event.seq || this.mission.halt || this.mission.proof) this.throttledUntil = 0;
    // Any kind of event may reopen a done mission, and its proof.json must then go at once.
    if (!this.mission.proof && this.current.get(PROOF_FILE)) [this.stale, this.throttledUntil] = ['everything', 0];
    this.schedule();
  }

  syncNotes(): Promise<void> {
    return this.enqueue(() => this.attempt(() => this.notes.sync()));
  }

  flush(): Promise<void> {
    return this.enqueueUnlessHeld(() => this.writeNow());
  }

  async flushWhenFree(): Promise<void> {
    let hasWritten = false;
    while (!hasWritten && this.holds !== Infinity) {
      await this.enqueueUnlessHeld(() => {
        hasWritten = true;
        return this.writeNow();
      });
      if (!hasWritten) await sleep(RETRY_MS);
    }
  }

  async hold(): Promise<() => void> {
    void this.enqueueUnlessHeld(() => this.write());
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

  /** Marks the pages as exposed from the start of an unsandboxed command until no command is left running. */
  private followCommands(event: Event): void {
    if (event.type === 'command_started' && !event.confined) this.releaseExposure ??= this.pages.expose();
    else if (!this.mission.jobs.window) this.releaseExposure = void this.releaseExposure?.();
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      void this.enqueue(() => Promise.resolve((this.timer = undefined)));
      void this.enqueueUnlessHeld(() => this.write());
    }, DELAY_MS);
  }

  private async poll(): Promise<void> {
    await this.enqueueUnlessHeld(() => this.checkForEdits());
    if (this.holds !== Infinity) this.watch.refresh();
  }

  private enqueueUnlessHeld(action: () => Promise<void>): Promise<void> {
    return this.enqueue(() => this.attempt(() => this.holds === 0 && action()));
  }

  /** Runs a file operation, and reports only the first failure. A mission does not depend on these files. */
  private async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      // The owner already knows when a machine is offline, and every file is updated when it returns.
      if (this.mission.remote.offline || this.failures++ > 0) return;
      this.host.notice(`The files under .agent/ cannot be kept up to date, but the journal is: ${messageOf(error)}`);
    }
  }

  private async checkForEdits(): Promise<void> {
    await this.pages.endExposure();
    await this.attempt(async () => (await this.pages.read(NOTES_PAGE))?.isEdited && this.notes.sync());
    if (this.mission.stage === 'approved') await this.offerEdits();
  }

  /** Offers the owner's edits to the approved plan's files as an amendment, or withdraws an offer that is obsolete. */
  private async offerEdits(): Promise<void> {
    const [edits, earlier] = [new Map<string, Page>(), this.edits];
    const pages = await Promise.all(PLAN_NAMES.map((name) => this.pages.read(name)));
    for (const [index, name] of PLAN_NAMES.entries()) {
      const page = pages[index];
      if (!page?.isEdited) continue;
      if (this.isDeclined && earlier.get(name)?.text === page.text)
        await this.pages.saveCopy(name, page, `${name} is as it was approved again`);
      else edits.set(name, page);
    }
    this.edits = edits;
    this.isDeclined = false;
    const { amendment } = this.mission.planning;
    // The effect of an edit also depends on the plan, which may have changed: the owner may have forbidden a path.
    const lastEvaluated = `${this.timeline.length} ${digestOf(this.planEdits())}`;
    if (lastEvaluated === this.lastEvaluated) return;
    this.lastEvaluated = lastEvaluated;
    const offer = offerOf(this.mission, this.planEdits());
    if (isSameOffer(offer, amendment)) return;
    this.host.record(offer ? { type: 'amendment_offered', ...offer } : { type: 'amendment_withdrawn' });
  }

  private writeNow(): Promise<void> {
    this.stale = 'everything';
    this.throttledUntil = 0;
    return this.write();
  }

  private async write(): Promise<void> {
    await this.checkForEdits();
    await this.attempt(() => keepFacts(this.mission, this.host.home, this.host.record));
    if (this.stale === 'nothing') return;
    await this.attempt(() => this.notes.sync());
    const startedAt = performance.now();
    if (this.stale === 'status') this.stale = 'nothing';
    else if (startedAt < this.throttledUntil) this.schedule();
    else {
      this.stale = 'nothing';
      await this.writeAll();
      this.throttledUntil = performance.now() + 10 * (performance.now() - startedAt - CHEAP_MS);
    }
    await this.writeData(...statusFile(this.mission));
  }

  private async writeAll(): Promise<void> {
    if (!this.mission.proof) await this.withdrawProof();
    for (const [name, text] of recordPages(this.mission, this.timeline)) await this.writePage(name, text);
    for (const [name, text] of planFiles(this.mission)) {
      // Once the new version is written, an older one can only reappear through a person's edit.
      if (await this.writePage(name, text)) this.pages.written.forgetEarlier(name);
    }
    for (const [name, text] of dataFiles(this.mission)) await this.writeData(name, text);
    const statement = this.mission.proof && statementOf(this.store, this.mission.proof.id);
    if (statement) await this.writeData(...proofFile(this.mission, statement));
  }

  /** Removes proof.json from a mission that has been reopened. An empty text in `current` means that it is gone. */
  private async withdrawProof(): Promise<void> {
    if (this.current.get(PROOF_FILE) === '') return;
    await this.host.home.removeOwnFile(this.pages.path(PROOF_FILE));
    this.current.set(PROOF_FILE, '');
  }

  /**
   * Writes a page, and returns whether the file now has this text. A page that a person has edited is left alone until
   * there is new text for it, and is then saved as a copy. An edit to the approved plan stays until the owner has
   * answered.
   */
  private async writePage(name: string, text: string): Promise<boolean> {
    const { pages, mission } = this;
    const page = await pages.read(name);
    // The whole folder may have been deleted, as by `git clean`, so write the data files again too.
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
      await pages.saveCopy(name, page, `${name} is written from the journal`);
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
