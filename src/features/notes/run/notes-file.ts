import { setTimeout as sleep } from 'node:timers/promises';
import { fold } from '../../../app/fold';
import type { NewEvent } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import { MAX_MESSAGE_LENGTH } from '../../../core/owner-command';
import { MAX_FILE_BYTES } from '../../../lib/decode-text';
import { JournalReader } from '../../../platform/store/journal-reader';
import { type NoteEdit, noteEdits } from '../model/notes-edits';
import type { Note } from '../schema/state';
import { NOTES_PAGE, notesPage, splitVersion, withVersion } from '../view/notes-page';
import type { Page, SharedPages } from './shared-pages';

const MAX_ADDITIONS = 200;
const MAX_ADDED_CHARACTERS = 2 * MAX_MESSAGE_LENGTH;
/** How long to wait before trusting a deletion: a file that is still being saved looks as if its end was deleted. */
const SAVE_MS = 100;
const MAX_ATTEMPTS = 10;

/** Syncs NOTES.md, which both the runner and a person write. */
export class NotesFile {
  /** The cached rendering of the page. Undefined after an event that may have changed it. */
  private text: string | undefined;
  private upToDate: Page | undefined;
  private lastNote: Note | undefined;

  constructor(
    private readonly mission: Mission,
    private readonly pages: SharedPages,
    private readonly journal: { path: string; latest(): { seq: number; at: string }; record(event: NewEvent): void },
  ) {}

  /** Drops the cached page after an event. A routine event changes the page only if it adds a note. */
  invalidate(isRoutine: boolean): void {
    const lastNote = this.mission.notes.entries.at(-1);
    if (!isRoutine || lastNote !== this.lastNote) this.text = this.upToDate = undefined;
    this.lastNote = lastNote;
  }

  /**
   * Imports a person's edits, and then writes what is new. If there is neither, it only checks the file's timestamp.
   */
  async sync(): Promise<void> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const page = await this.pages.read(NOTES_PAGE);
      if (page && page === this.upToDate) return;
      if (page?.isEdited && !(await this.importEdits(page))) continue;
      const text = (this.text ??= notesPage(this.mission));
      const marked = withVersion(text, this.journal.latest());
      if (page && !page.isEdited && splitVersion(page.text).text === text) return void (this.upToDate = page);
      if (page && (await this.pages.read(NOTES_PAGE))?.text !== page.text) continue;
      const late = await this.pages.write(NOTES_PAGE, marked, page);
      if (!late) return;
      await this.importEdits(late, true);
    }
  }

  /**
   * Records a person's edits as events. Returns false if the file changed again meanwhile. `isDisplaced` means that the
   * runner overwrote this version while it was being saved, so only its additions count.
   */
  private async importEdits(page: Page, isDisplaced = false): Promise<boolean> {
    if (page.text.includes('\0') || page.bytes.length > MAX_FILE_BYTES) {
      await this.pages.saveCopy(NOTES_PAGE, page, `${NOTES_PAGE} is too large or is not text, so it is not taken in`);
      return true;
    }
    const edits = noteEdits(this.mission, page.text, this.baseOf(page)).filter(
      ({ type }) => !isDisplaced || type === 'note_added',
    );
    const added = edits.filter(({ type }) => type === 'note_added');
    if (added.length < edits.length) {
      await sleep(SAVE_MS);
      if ((await this.pages.read(NOTES_PAGE))?.text !== page.text) return false;
    }
    if (
      added.length <= MAX_ADDITIONS &&
      added.reduce((sum, { text }) => sum + text.length, 0) <= MAX_ADDED_CHARACTERS
    ) {
      this.record(edits);
      if (!isDisplaced) this.pages.adopt(NOTES_PAGE, page.text);
      return true;
    }
    const path = await this.pages.saveCopy(NOTES_PAGE, page, `More was added to ${NOTES_PAGE} than a message can hold`);
    const removed = edits.filter(({ type }) => type === 'note_struck');
    this.record([...removed, { type: 'note_added', text: `I wrote more notes than fit here. Read them in ${path}.` }]);
    return true;
  }

  private record(edits: NoteEdit[]): void {
    for (const edit of edits) this.journal.record(edit);
  }

  /** Renders the version that the person started from. Undefined if it came from another clone's journal. */
  private baseOf({ text }: Page): string | undefined {
    const { version } = splitVersion(text);
    const history = version ? new JournalReader(this.journal.path).history.slice(0, version.seq) : [];
    return version && history.at(-1)?.at === version.at ? notesPage(fold(history)) : undefined;
  }
}
