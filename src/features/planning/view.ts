import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import type { Mission } from '../../core/mission';
import { plural, type Translate } from '../../lib/text';
import { describeAmendment } from './model/questions';

export function describePlanningEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'survey_recorded':
      return line('Master', t('Surveyed the repository: {0}', event.survey.summary));
    case 'question_asked':
      return line('Master', t('Asks: {0}', event.text), 'asks');
    case 'question_answered':
      if (event.unattended) return line('Runner', t("Let Master's assumption stand, as --yes allows"));
      return line(
        'Owner',
        event.answer === undefined ? t("Let Master's assumption stand") : t('Answered: {0}', event.answer),
      );
    case 'contract_written':
      return line('Master', t('Wrote the contract: {0}', plural(event.contract.assertions.length, 'assertion', t)));
    case 'features_written':
      return line('Master', t('Wrote {0}', plural(event.features.length, 'feature', t)));
    case 'project_proposed':
      return line(
        'Master',
        t("Proposed the project's commands: {0}", Object.keys(event.project.commands).join(', ') || t('none')),
      );
    case 'plan_proposed':
      return line('Runner', t('The plan is ready for approval'), 'asks');
    case 'plan_rejected':
      return line('Owner', t('Sent the plan back: {0}', event.comment));
    case 'plan_approved':
      return event.unattended
        ? line('Runner', t('Approved the plan, as --yes allows'))
        : line('Owner', t('Approved the plan'));
    case 'amendment_offered':
      return line('Runner', describeAmendment(event, t), 'asks');
    case 'amendment_withdrawn':
      return line('Owner', t("Took back the edit to the plan's files"));
    case 'amendment_declined':
      return line('Owner', t("Declined the edit to the plan's files: {0}", event.text));
    case 'amendment_drafted':
      return line('Master', t('Drafted an amendment: {0}', event.draft.summary), 'asks');
    case 'amendment_not_drafted':
      return line('Master', t('Drafted no amendment from your messages: {0}', event.reason));
    case 'draft_declined':
      return line('Owner', t('Declined the amendment: {0}', event.text));
    case 'plan_amended':
      return line('Owner', t('Amended the plan'));
    default:
      return undefined;
  }
}

/** Returns warnings about edits to the plan that wait for an answer, or were declined. */
export function amendmentCaveats(mission: Mission, t: Translate): string[] {
  const { amendment, declined } = mission.planning;
  return [
    ...(amendment ? [describeAmendment(amendment, t)] : []),
    ...declined
      .slice(-3)
      .map(({ files, changes }) =>
        changes.length > 0
          ? t('An edit to {0} was declined, which {1}.', files.join(t(' and ')), changes.join('; '))
          : t('An edit to {0} was declined.', files.join(t(' and '))),
      ),
  ];
}
