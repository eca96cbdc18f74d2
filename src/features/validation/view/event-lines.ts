import { type EventLine, failureLine, line } from '../../../core/event-line';
import type { Event, EventOf } from '../../../core/events';
import { describeFailure, type Experiment, type Finding } from '../../../core/evidence';
import { placeOf } from '../../../core/findings';
import { english, plural, someOf, type Translate } from '../../../lib/text';
import { placeOfHunk } from '../../proof/model/hunks/place';

export function describeValidationEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'rehearsal_finished': {
      const problems = event.rehearsal?.problems.map(({ text }) => text) ?? [];
      if (!event.rehearsal) return line('Runner', t('There is no sandbox, so the commands wait for your approval'));
      return problems.length > 0
        ? line('Runner', t('The rehearsal found: {0}', someOf(problems, 3, ' ', t)), 'bad')
        : line('Runner', t('Rehearsed the commands'));
    }
    case 'proof_place_chosen':
      return event.place.kind === 'folder'
        ? line('Runner', t("The proof will run in the mission's folder. {0}", event.place.reason), 'bad')
        : undefined;
    case 'baseline_recorded':
      return line('Runner', t('Recorded the baseline: {0}', describeBaseline(event, t)));
    case 'experiment_started':
      return line('Runner', describeExperiment(event.experiment, t));
    case 'hunk_tried': {
      const place = placeOfHunk(event.hunk);
      const texts = {
        pinned: t('A test fails without the change at {0}', place),
        unpinned: t('No test failed without the change at {0}', place),
        unknown: t('Could not run the tests without the change at {0}', place),
      };
      return line('Runner', texts[event.result.outcome]);
    }
    case 'hunks_finished':
      return event.error === undefined
        ? undefined
        : line('Runner', t('Could not take back the changes of {0}: {1}', event.slice, event.error));
    case 'tests_requested':
      return line('Runner', t('Asked Development to test the changes that no test pins'));
    case 'gate_requested':
      return line('Owner', t('Asked for the gate'));
    case 'validation_started':
      return line(
        'Runner',
        event.milestone === null ? t('Running the gate') : t('Validating milestone {0}', event.milestone),
      );
    case 'validation_finished': {
      const { milestone, failures, objections = [] } = event;
      if (milestone !== null && failures.length === 0 && objections.length > 0) {
        const waiting = someOf(objections.map(describeFailure), 3, '; ', t);
        return line(
          'Runner',
          t('Milestone {0} passed, but for what you must decide by the end: {1}', milestone, waiting),
          'asks',
        );
      }
      return failures.length > 0
        ? failureLine(milestone === null ? t('The gate failed') : t('Milestone {0} failed', milestone), failures, t)
        : line('Runner', milestone === null ? t('The gate passed') : t('Milestone {0} passed', milestone), 'good');
    }
    case 'fix_planned':
      return line('Runner', t('Queued {0}: {1}', event.feature.id, event.feature.description));
    case 'verdict_given': {
      const { findings, assertions } = event.verdict;
      const judged = assertions.map(({ id, passed }) => (passed ? t('{0} passed', id) : t('{0} failed', id)));
      if (event.validator === 'scrutiny')
        return line('Acceptance', t('Reviewed the diff: {0}', describeFindings(findings, t)));
      return line(
        'Acceptance',
        t(
          'Tried it as a user: {0}',
          [...judged, ...(findings.length > 0 ? [describeFindings(findings, t)] : [])].join(', '),
        ),
      );
    }
    case 'services_started':
      return line('Runner', t('Started {0}', event.names.join(', ')));
    case 'flaky_tests_found': {
      const names = event.tests.map(({ name }) => name);
      return line('Runner', t('Flaky, and repeated from now on: {0}', someOf(names, 5, '; ', t)), 'bad');
    }
    case 'trial_decided':
      if (!event.flaky) return undefined;
      return line(
        'Runner',
        t('{0} is flaky: it failed, and then passed on the same tree', event.trial.subject),
        'bad',
        event.evidence,
      );
    case 'objections_raised':
      return line(
        'Runner',
        t('Only you can accept: {0}', someOf(event.failures.map(describeFailure), 3, '; ', t)),
        'asks',
      );
    case 'objections_answered': {
      const { items, refusal = '' } = event;
      if (!items) return line('Owner', refusal ? t('Sent those back: {0}', refusal) : t('Accepted those'));
      const said = [
        ...(items.accepted.length > 0 ? [t('Accepted item {0}', items.accepted.join(', '))] : []),
        ...(items.refused.length > 0 ? [t('Sent item {0} back: {1}', items.refused.join(', '), refusal)] : []),
      ];
      return line('Owner', said.join('. '));
    }
    case 'assertion_waived':
      return line('Owner', t('Waived {0}: {1}', event.id, event.reason));
    case 'tests_excluded':
      return line('Owner', t('Excluded from the checks: {0}', someOf(event.names, 5, '; ', t)));
    default:
      return undefined;
  }
}

function describeExperiment(experiment: Experiment, t: Translate): string {
  return {
    baseline: t('Trying the old code with the old tests, in a clean checkout'),
    final: t('Trying the new code with the new tests, in a clean checkout'),
    red: t('Trying the old code with the new tests, which should fail'),
    oldTests: t('Trying the new code with the old tests'),
    oldConfig: t('Trying the new code with the old build and lint settings'),
  }[experiment];
}

function describeBaseline({ trials }: EventOf<'baseline_recorded'>, t = english): string {
  const commands = trials.filter(({ trial }) => trial.kind === 'command');
  const guards = trials
    .filter(({ trial, passed }) => trial.kind === 'assertion' && passed)
    .map(({ trial }) => trial.subject);
  const said = commands.map(({ trial, passed }) =>
    passed ? t('{0} passes', trial.subject) : t('{0} does not pass yet', trial.subject),
  );
  const results = said.join(', ') || t('no project commands');
  return guards.length > 0
    ? t('{0}. These pass already, and must keep passing: {1}', results, someOf(guards, 5, ', ', t))
    : results;
}

export function describeFindings(findings: Finding[], t: Translate): string {
  const each = findings.map((finding) => `${finding.path ? `${placeOf(finding)}: ` : ''}${finding.text}`);
  return findings.length > 0
    ? `${plural(findings.length, 'finding', t)}. ${someOf(each, 3, '; ', t)}`
    : t('no findings');
}
