import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { NewEvent } from '../../../core/events';
import type { Session } from '../../../engine/session';
import { Journal } from '../../../platform/store/journal';
import type { MissionStore } from '../../../platform/store/layout';
import { dataFiles, recordPages, statusFile } from '../../../reports/mission-files';
import type { PlanSources } from '../../planning/model/files/read-plan';
import { NOTES_PAGE } from '../view/notes-page';

/**
 * Creates a rebuilt mission's journal atomically. With only its first event, the journal would describe an ordinary
 * mission, whose starting tree is taken to be untouched.
 */
export function createJournal(
  store: MissionStore,
  start: Extract<NewEvent, { type: 'mission_started' }>,
  events: NewEvent[],
  now: number,
): void {
  const draft = `${store.journal}.rebuilt`;
  Journal.create(draft, start, now);
  const journal = new Journal(draft);
  for (const event of events) journal.append(event, now);
  journal.close();
  renameSync(draft, store.journal);
}

/**
 * Moves a rebuilt mission's old pages to an `earlier-N` folder. They report passes that no longer count, but they are
 * all that is left of that history.
 */
export function archiveOldPages({ mission, repository, files }: Session, sources: PlanSources): void {
  const folder = join(repository.root, missionFile(mission.id, ''));
  let number = 1;
  while (existsSync(join(folder, `earlier-${number}`))) number++;
  const archive = join(folder, `earlier-${number}`);
  const pages = [...recordPages(mission, []), statusFile(mission), ...dataFiles(mission)].map(([name]) => name);
  for (const name of [NOTES_PAGE, ...pages, 'slices', 'validation']) {
    if (!existsSync(join(folder, name))) continue;
    mkdirSync(archive, { recursive: true });
    renameSync(join(folder, name), join(archive, name));
  }
  for (const part of ['goal', 'contract', 'features'] as const) {
    const file = sources[part];
    if (file) files.adopt(PLAN_FILES[part], file.bytes);
  }
}
