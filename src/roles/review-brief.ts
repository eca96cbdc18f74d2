import type { Mission, Validation } from '../domain/mission';
import { isWaiting } from '../domain/queue';
import { remarksOf } from '../domain/review';
import type { FileChange } from '../domain/snapshot';
import { oneLine, someOf } from '../domain/text';
import { assertionsToJudge } from '../domain/validation';
import { bullets, describeAssertion, section, sections } from './background';

/** Acceptance's task. It has the runner's records and the diff, and none of Development's words. */
export function reviewBrief(mission: Mission, validation: Validation, changes: FileChange[], diff: string): string {
  const { milestone } = validation;
  const features = mission.features.filter(
    (each) => each.status !== 'cancelled' && (milestone === null || each.milestone === milestone),
  );
  const later = mission.features.filter((each) => isWaiting(mission, each));
  const toJudge = assertionsToJudge(mission, validation);
  const earlier = features.flatMap(({ id }) => mission.fixes.get(id) ?? []).filter(({ kind }) => kind === 'finding');
  return sections(
    milestone === null ? '# Final review of the whole mission' : `# Review of milestone ${milestone}`,
    section(
      'What was to be done',
      bullets(
        features.map((each) =>
          [`${each.id}: ${each.description}`, ...each.expectedBehavior, ...askedFor(mission, each.id)].join('\n'),
        ),
      ),
    ),
    section(
      'Still to come, so not missing',
      bullets(later.slice(0, 20).map((each) => `${each.id}: ${oneLine(each.description, 120)}`)),
    ),
    section('Already run by the runner', bullets(validation.trials.map(describeTrial))),
    section(
      'Found by earlier reviews, and said to be fixed',
      bullets(earlier.map(({ subject, text }) => `${subject}: ${text}`)),
    ),
    section(
      'Files changed',
      someOf(
        changes.map(({ kind, path }) => `${kind} ${path}`),
        200,
        '\n',
      ) || 'None.',
    ),
    section('Written too, but ignored by git and so not in the diff', someOf([...mission.ignored], 50, '\n')),
    section('Diff', diff),
    mission.options.docs && later.length === 0 && 'See also that the docs still describe the code as it now is.',
    section('Assertions for you to judge', bullets(toJudge.map(describeAssertion))),
    toJudge.length > 0
      ? 'Try each of these assertions with shell, review the diff, then call verdict.'
      : 'There is no assertion for you to judge. Review the diff, then call verdict.',
  );
}

function askedFor({ revisions }: Mission, feature: string): string[] {
  const review = revisions.get(feature);
  return review ? remarksOf(review) : [];
}

function describeTrial({ trial, outcome }: Validation['trials'][number]): string {
  const result = outcome === 'failed_before' ? 'fails as it did before the mission' : outcome;
  return `${trial.subject} ${result}: ${oneLine(trial.command, 200)}`;
}
