import type { Event, EventOf } from '../../domain/events';
import type { Finding } from '../../domain/evidence';
import { placeOf } from '../../domain/findings';
import { plural, someOf } from '../../domain/text';
import { describeFailure } from '../../domain/validation';
import { type EventLine, line } from './line';

/** The reviews, and what the owner rules about the proof. */
export function proof(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'slice_inspected':
      return line('Acceptance', `Read ${event.slice}: ${describeFindings(event.findings)}`);
    case 'errors_reported':
      return line(
        'Editor',
        `${event.findings.length > 0 ? plural(event.findings.length, 'new error') : 'No new errors now'} in ${event.path}`,
      );
    case 'verdict_given': {
      const { findings, assertions } = event.verdict;
      const judged = assertions.map(({ id, passed }) => `${id} ${passed ? 'passed' : 'failed'}`);
      if (event.validator === 'scrutiny') return line('Acceptance', `Reviewed the diff: ${describeFindings(findings)}`);
      return line(
        'Acceptance',
        `Tried it as a user: ${[...judged, ...(findings.length > 0 ? [describeFindings(findings)] : [])].join(', ')}`,
      );
    }
    case 'services_started':
      return line('Runner', `Started ${event.names.join(', ')}`);
    case 'trial_decided':
      if (!event.flaky) return undefined;
      return line(
        'Runner',
        `${event.trial.subject} is flaky: it failed, and then passed on the same tree`,
        'bad',
        event.evidence,
      );
    case 'objections_raised':
      return line('Runner', `Only you can accept: ${someOf(event.failures.map(describeFailure), 3, '; ')}`, 'asks');
    case 'objections_answered':
      return line('Owner', event.refusal === undefined ? 'Accepted those' : `Sent those back: ${event.refusal}`);
    case 'reversal_found':
      return line('Runner', `Finding ${event.later} reverses ${event.earlier}`, 'asks');
    case 'reversal_ruled':
      return line(
        'Owner',
        event.ruling === undefined ? 'Let the later demand stand' : `Dismissed the later demand: ${event.ruling}`,
      );
    case 'assertion_waived':
      return line('Owner', `Waived ${event.id}: ${event.reason}`);
    case 'tests_excluded':
      return line('Owner', `Excluded from the checks: ${someOf(event.names, 5, '; ')}`);
    case 'plan_amended':
      return line('Owner', 'Amended the plan');
    default:
      return undefined;
  }
}

export function describeBaseline({ trials }: EventOf<'baseline_recorded'>): string {
  const commands = trials.filter(({ trial }) => trial.kind === 'command');
  const guards = trials
    .filter(({ trial, passed }) => trial.kind === 'assertion' && passed)
    .map(({ trial }) => trial.subject);
  const said = commands.map(({ trial, passed }) => `${trial.subject} ${passed ? 'passes' : 'fails already'}`);
  return `${said.join(', ') || 'no project commands'}${guards.length > 0 ? `. Passing already, so only guards: ${someOf(guards, 5)}` : ''}`;
}

function describeFindings(findings: Finding[]): string {
  const each = findings.map((finding) => `${finding.path ? `${placeOf(finding)}: ` : ''}${finding.text}`);
  return findings.length > 0 ? `${plural(findings.length, 'finding')}. ${someOf(each, 3, '; ')}` : 'no findings';
}
