import type { Failure } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { Session } from '../../../engine/session';
import { ownersFailures } from '../model/due';
import { excerptOf } from '../model/patch-excerpt';
import type { Objection } from '../schema/questions';
import type { Validation } from '../schema/state';

const MAX_PATCH = 1 << 20;
const MAX_FILES = 10;

/**
 * Returns the validation's failures that wait for the owner, each with the diff in question. The out-of-scope changes
 * join them, so that the owner is asked once. Alone, those have a question of their own.
 */
export async function objectionsOf(
  session: Session,
  validation: Validation,
  outOfScope: Failure[],
): Promise<Objection[]> {
  const { mission, workspace } = session;
  const failures = ownersFailures(mission, validation);
  if (failures.length === 0) return [];
  const from = validation.experiments?.from ?? assertDefined(mission.validation.baseline, 'baseline').snapshot;
  const isSecret = secretsOf(mission.options.secrets);
  const changed = (await workspace.changes(from, validation.snapshot)).map(({ path }) => path);
  const patches = new Map<string, string>();
  const objections: Objection[] = [];
  for (const failure of [...failures, ...outOfScope]) {
    const { kind, subject, text, line } = failure;
    const edited = kind === 'weakened' ? (validation.experiments?.tests.editedTestFiles ?? []) : [];
    const named = changed.includes(subject) ? [subject] : changed.filter((path) => text.includes(path));
    const paths = (named.length > 0 ? named : edited).filter((path) => !isSecret(path)).slice(0, MAX_FILES);
    for (const path of paths.filter((each) => !patches.has(each)))
      patches.set(path, await workspace.diff(from, validation.snapshot, { paths: [path], maxBytes: MAX_PATCH }));
    const diff = paths.map((path) => excerptOf(patches.get(path) ?? '', line)).join('\n');
    objections.push(paths.length > 0 ? { ...failure, paths, diff } : failure);
  }
  return objections;
}
