import { secretsOf } from '../../../core/scope';
import type { Session } from '../../../engine/session';
import { missionChanges } from '../../validation/run/work';
import { projectFolder } from '../client/ledger-reader';
import type { Lesson } from '../schema/state';
import { removeExample, saveExample } from './ledger-journal';

const MAX_FILES = 20;
const MAX_BYTES = 100_000;

/**
 * Stores a lesson's mistake and fix, so that a check can be tested on them later. The example is optional, so this
 * never throws.
 */
export async function keepExample(session: Session, { id, trees }: Lesson): Promise<void> {
  if (!trees || trees.mistake === trees.fix) return;
  const { mission, workspace, repository } = session;
  const isSecret = secretsOf(mission.options.secrets);
  try {
    const [fixed = [], changed = []] = await Promise.all(
      [trees.mistake, trees.before].map((from) => missionChanges(session, trees.fix, from)),
    );
    if (fixed.length === 0 || fixed.length > MAX_FILES) return;
    const paths = [...new Set([...fixed, ...changed].map(({ path }) => path))]
      .filter((path) => !isSecret(path))
      .slice(0, MAX_FILES);
    const [before, mistake, fix] = await Promise.all(
      [trees.before, trees.mistake, trees.fix].map((tree) => workspace.texts(tree, paths, MAX_BYTES)),
    );
    const example = paths
      .map((path, at) => ({ path, before: before?.[at], mistake: mistake?.[at], fix: fix?.[at] }))
      // Binary and oversized files are read as empty, and are left out.
      .filter((file) => file.mistake !== '' && file.fix !== '');
    if (example.some((file) => file.mistake !== file.fix))
      saveExample(projectFolder(repository.commonDir), { mission: mission.id, source: id }, example);
  } catch {
    // The snapshot with the mistake no longer exists.
  }
}

export function dropExample({ mission, repository }: Session, { id }: Lesson): void {
  removeExample(projectFolder(repository.commonDir), { mission: mission.id, source: id });
}
