import { secretsOf } from '../../../core/scope';
import type { Session } from '../../../engine/session';
import { projectFolder } from '../../../platform/store/journal-reader';
import { missionChanges } from '../../validation/run/work';
import type { Lesson } from '../schema/state';
import { removeExample, saveExample } from './ledger-journal';

const MAX_FILES = 20;
const MAX_BYTES = 100_000;

/** Stores the mistake and its fix, on which a check can be tried later. A lesson can do without, so nothing is thrown. */
export async function keepExample(session: Session, { id, trees }: Lesson): Promise<void> {
  if (!trees || trees.mistake === trees.fix) return;
  const { mission, workspace, repository } = session;
  const isSecret = secretsOf(mission.options.secrets);
  try {
    const [mended = [], worked = []] = await Promise.all(
      [trees.mistake, trees.before].map((from) => missionChanges(session, trees.fix, from)),
    );
    if (mended.length === 0 || mended.length > MAX_FILES) return;
    const paths = [...new Set([...mended, ...worked].map(({ path }) => path))]
      .filter((path) => !isSecret(path))
      .slice(0, MAX_FILES);
    const [before, mistake, fix] = await Promise.all(
      [trees.before, trees.mistake, trees.fix].map((tree) => workspace.texts(tree, paths, MAX_BYTES)),
    );
    const example = paths
      .map((path, at) => ({ path, before: before?.[at], mistake: mistake?.[at], fix: fix?.[at] }))
      // A binary or a large file reads as empty.
      .filter((file) => file.mistake !== '' && file.fix !== '');
    if (example.some((file) => file.mistake !== file.fix))
      saveExample(projectFolder(repository.commonDir), { mission: mission.id, source: id }, example);
  } catch {
    // The snapshot with the mistake is gone.
  }
}

export function dropExample({ mission, repository }: Session, { id }: Lesson): void {
  removeExample(projectFolder(repository.commonDir), { mission: mission.id, source: id });
}
