import { openDoubts } from '../core/findings';
import type { Mission } from '../core/mission';
import { hookCaveats } from '../features/hooks/view';
import { describeAmendment } from '../features/planning/model/questions';
import { backupsOf } from '../features/scope/model/edits/backups';
import { isGuard } from '../features/validation/model/checks';
import { english, plural, someOf } from '../lib/text';

/** What the owner should know although it did not stop the mission. The text is not escaped. */
export function caveatsOf(mission: Mission, t = english): string[] {
  const {
    validation: { history: validations, flaky, waivers },
    fence: { reverted: setAside },
    development: { ignored },
    planning: { amendment, declined },
    notes: { rebuilt },
  } = mission;
  const doubts = openDoubts(mission).length;
  const checks = validations.findLast(({ end }) => end)?.trials ?? [];
  const red = checks.filter(({ outcome }) => outcome === 'failed_before');
  const undone = [...setAside].map(([id, { paths }]) => `${id} (${someOf(paths, 3, ', ', t)})`);
  const replaced = backupsOf(mission).flatMap(({ id, path, isNotable }) => (isNotable ? `${id} (${path})` : []));
  const { assertions } = mission.plan.contract;
  const isIdle = !rebuilt && assertions.length > 0 && assertions.every((assertion) => isGuard(mission, assertion));
  const isUnserved =
    mission.plan.project.services.length === 0 && [...mission.evidence.values()].some(({ kind }) => kind !== 'command');
  return [
    ...(amendment ? [describeAmendment(amendment, t)] : []),
    ...declined
      .slice(-3)
      .map(({ files, changes }) =>
        changes.length > 0
          ? t('An edit to {0} was declined, which {1}.', files.join(t(' and ')), changes.join('; '))
          : t('An edit to {0} was declined.', files.join(t(' and '))),
      ),
    ...(rebuilt && validations.length > 0
      ? [
          t(
            'The mission was rebuilt from its files. Work from before that was checked again, but no review or guard saw its diff.',
          ),
        ]
      : []),
    ...(isUnserved ? [t('No service is declared, so Acceptance tried a server that Longhaul did not start.')] : []),
    ...(isIdle ? [t('Every check passed before the mission too, so the contract proves no new work.')] : []),
    ...(waivers.size > 0 ? [t('Waived, so not proven: {0}.', someOf([...waivers.keys()], 10, ', ', t))] : []),
    ...(doubts > 0 ? [t('Acceptance has {0}.', plural(doubts, 'open doubt', t))] : []),
    ...(flaky.size > 0 ? [t('Flaky, with both results on one tree: {0}.', someOf([...flaky], 10, ', ', t))] : []),
    ...red.map(({ trial, evidence }) =>
      t('{0} still fails as it did before the mission ({1}).', trial.subject, evidence.id),
    ),
    ...hookCaveats(mission),
    ...(undone.length > 0
      ? [
          t(
            'Changes were undone and kept as patches: {0}. If one was yours, `longhaul accept ID` puts it back.',
            someOf(undone, 5, ', ', t),
          ),
        ]
      : []),
    ...(replaced.length > 0
      ? [
          t(
            'Agents replaced or removed work of yours, which is kept: {0}. `longhaul restore ID` brings it back.',
            someOf(replaced, 5, ', ', t),
          ),
        ]
      : []),
    ...(replaced.length > 5 ? [t('`longhaul backups` lists all of it.')] : []),
    ...(ignored.size > 0
      ? [
          t(
            'Development wrote files that git ignores, which are in no diff or commit: {0}.',
            someOf([...ignored], 5, ', ', t),
          ),
        ]
      : []),
  ];
}
