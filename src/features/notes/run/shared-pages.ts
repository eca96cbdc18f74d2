import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { MissionFilesHost } from '../../../engine/mission-files';
import { decodeText, MAX_FILE_BYTES } from '../../../lib/decode-text';
import { lastHeartbeat } from '../../../platform/store/heartbeat';
import type { MissionStore } from '../../../platform/store/layout';
import { WrittenFiles } from '../../../platform/store/written-files';
import { NOTES_PAGE } from '../view/notes-page';

/** File times are coarse, so a second change this soon after the first may not show in them. */
const TIMESTAMP_RESOLUTION_MS = 30;
/** The files in which an edit counts as an instruction from the owner. */
const INSTRUCTION_FILES = [NOTES_PAGE, ...Object.values(PLAN_FILES)];

/** A page as it is on disk. `isEdited` is true if Longhaul did not write this version. */
export interface Page {
  bytes: Uint8Array;
  text: string;
  isEdited: boolean;
  changedAt: number;
}

/** Reads and writes the pages in a mission's folder, which a person may edit too, and tracks who wrote each version. */
export class SharedPages {
  readonly written: WrittenFiles;
  private readonly seen = new Map<string, Page>();
  /** Each page's latest edit that is known to be the owner's. */
  private readonly ownerEdits = new Map<string, string>();
  private exposures = 0;
  /** The period in which commands could last write to the pages. A change made in it may not be the owner's. */
  private exposed: { from: number; to: number } | undefined;

  constructor(
    private readonly store: MissionStore,
    private readonly host: MissionFilesHost,
  ) {
    this.written = new WrittenFiles(store);
    const from = this.written.exposedSince;
    if (from !== undefined) this.exposed = { from, to: Math.min(lastHeartbeat(store), Date.now()) };
  }

  path(name: string): string {
    return missionFile(this.store.id, name);
  }

  /**
   * Returns the page, reading the file only if it has changed. A version that a command may have written is saved as a
   * copy and does not count as an edit.
   */
  async read(name: string): Promise<Page | undefined> {
    const { home } = this.host;
    const [path, now] = [this.path(name), Date.now()];
    const [changedAt] = await home.changedAt([path]);
    if (changedAt === undefined) return undefined;
    const known = this.seen.get(name);
    if (known?.changedAt === changedAt) return known;
    const bytes = await home.readBytes(path, 20 * MAX_FILE_BYTES);
    if (!bytes) return undefined;
    const page = await this.classify(name, bytes, changedAt);
    if (Math.abs(now - changedAt) > TIMESTAMP_RESOLUTION_MS) this.seen.set(name, page);
    return page;
  }

  /**
   * Marks the pages as writable by a command until the returned function is called. The start time is stored, because
   * the command may outlive the runner.
   */
  expose(): () => void {
    const exposed = (this.exposed ??= { from: Date.now(), to: Infinity });
    exposed.to = Infinity;
    if (this.exposures++ === 0) this.written.exposedSince = exposed.from;
    return () => {
      if (--this.exposures === 0) exposed.to = Date.now() + 1;
    };
  }

  /** Once no such command is running, checks what they left in the pages. Later changes count as the owner's again. */
  async endExposure(): Promise<void> {
    if (!this.exposed || this.exposures > 0) return;
    for (const name of INSTRUCTION_FILES) await this.read(name);
    if (this.exposures === 0) this.exposed = this.written.exposedSince = undefined;
  }

  /** Marks this version as safe to overwrite, because it has been imported or copied elsewhere. */
  adopt(name: string, text: string): void {
    this.written.add(name, text);
    this.seen.delete(name);
  }

  /** Saves a numbered copy beside the page, tells the owner why, and returns the copy's path. */
  async saveCopy(name: string, { bytes, text }: Page, why: string): Promise<string> {
    const taken = new Set(await this.host.home.entries(this.path('')));
    const numbered = (number: number): string => name.replace(/\.\w+$/, `.edited-${number}$&`);
    let number = 1;
    while (taken.has(numbered(number))) number++;
    const path = this.path(numbered(number));
    await this.host.home.writeBytes(path, bytes);
    this.host.notice(`${why}. The edited version is kept as ${path}.`);
    this.adopt(name, text);
    return path;
  }

  /** Overwrites the version `over`. If a person saved another version in the meantime, returns that version. */
  async write(name: string, text: string, over: Page | undefined): Promise<Page | undefined> {
    const { home } = this.host;
    const path = this.path(name);
    this.adopt(name, text);
    if (!over || !INSTRUCTION_FILES.includes(name)) return void (await home.writeBytes(path, Buffer.from(text)));
    const bytes = await home.replaceBytes(path, Buffer.from(text));
    const late =
      bytes && Buffer.compare(bytes, over.bytes) !== 0 ? await this.classify(name, bytes, Date.now()) : undefined;
    return late?.isEdited ? late : undefined;
  }

  private async classify(name: string, bytes: Uint8Array, changedAt: number): Promise<Page> {
    const text = decodeText(bytes);
    const page = { bytes, text, isEdited: !this.written.has(name, text), changedAt };
    // The fence may have put back an edit that the owner made earlier.
    if (!page.isEdited || !INSTRUCTION_FILES.includes(name) || this.ownerEdits.get(name) === text) return page;
    const { exposed, host } = this;
    const path = this.path(name);
    if (!exposed || changedAt < exposed.from || changedAt > exposed.to || host.isSavedSince(path, changedAt)) {
      this.ownerEdits.set(name, text);
      return page;
    }
    await this.saveCopy(
      name,
      page,
      `${name} changed while a command ran with no sandbox, so it is not taken for your word`,
    );
    host.record({
      type: 'violation_recorded',
      violation: { path, standing: 'reserved', by: 'development', outcome: 'undone' },
    });
    return { ...page, isEdited: false };
  }
}
