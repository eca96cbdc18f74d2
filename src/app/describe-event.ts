import { outside } from '../addons/acp/view';
import { mcp } from '../addons/mcp/view';
import { machines } from '../addons/remote/view';
import { threads } from '../addons/threads/view/thread-lines';
import { ROLE_NAMES } from '../core/conversation';
import { type EventLine, line } from '../core/event-line';
import type { Event, EventOf } from '../core/events';
import type { Failure } from '../core/evidence';
import { describeDuration, describeForecast } from '../core/figures';
import { describeFailure } from '../core/validation';
import { context } from '../features/context/view/context-lines';
import { slices } from '../features/development/view';
import { hooks } from '../features/hooks/view';
import { notes } from '../features/notes/view/note-lines';
import { pitfalls } from '../features/pitfalls/view/pitfall-lines';
import { backups } from '../features/scope/view/backup-lines';
import { fence } from '../features/scope/view/fence-lines';
import { jobs } from '../features/scope/view/job-lines';
import { patrol } from '../features/supervision/view/patrol-lines';
import { helpers } from '../features/supervision/view/subagent-lines';
import { describeBaseline, proof } from '../features/validation/view';
import { english, plural, someOf, type Translate } from '../lib/text';

export type { EventLine } from '../core/event-line';

/** Undefined for the routine of single steps, which is left to the journal. */
export function describeEvent(event: Event, t = english): EventLine | undefined {
  return (
    steering(event, t) ??
    planning(event, t) ??
    development(event, t) ??
    fence(event, t) ??
    slices(event, t) ??
    backups(event, t) ??
    proof(event, t) ??
    validation(event, t) ??
    context(event, t) ??
    patrol(event, t) ??
    mcp(event) ??
    jobs(event) ??
    machines(event) ??
    notes(event, t) ??
    hooks(event) ??
    threads(event) ??
    pitfalls(event, t) ??
    outside(event) ??
    helpers(event)
  );
}

function steering(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'mission_started':
      return line(event.origin ? 'Router' : 'Owner', describeStart(event, t));
    case 'runner_started': {
      const models = [...new Set(Object.values(event.models))].join(', ');
      return line(
        'Runner',
        event.sandbox
          ? t('Working with the model {0}, in {1}', models, event.sandbox)
          : t('Working with the model {0}, with no sandbox', models),
      );
    }
    case 'runner_woke':
      return line('Runner', t('Woke after {0}, which is not charged', describeDuration(event.sleptSeconds, t)));
    case 'options_changed':
      return line(
        'Owner',
        t(
          'Set {0}',
          Object.entries(event.options)
            .map(([name, value]) => `${name} to ${JSON.stringify(value)}`)
            .join(', '),
        ),
      );
    case 'message_sent':
      return line('Owner', t('Said: {0}', event.text));
    case 'mission_paused':
      return event.cause === 'owner'
        ? line('Owner', t('Paused the mission'))
        : line('Runner', t('Paused: {0}', event.reason), 'bad');
    case 'mission_blocked':
      return line('Runner', t('Blocked: {0}', event.reason), 'bad');
    case 'mission_stopped':
      return line('Owner', t('Stopped the mission'));
    case 'mission_resumed':
      return event.revived
        ? line('Router', t('Started a runner for the work that is due'))
        : line('Owner', t('Resumed the mission'));
    case 'gate_requested':
      return line('Owner', t('Asked for the gate'));
    case 'model_retried':
      return line(
        ROLE_NAMES[event.role],
        t('Trying the model again in {0}: {1}', describeDuration(Math.ceil(event.waitSeconds), t), event.reason),
      );
    case 'model_awaited':
      return line(ROLE_NAMES[event.role], t('Waiting for the editor: {0}', event.reason));
    case 'model_fell_back':
      return line(ROLE_NAMES[event.role], t('{0} stands in for {1}: {2}', event.to, event.from, event.reason), 'bad');
    case 'forecast_made':
      return line('Runner', t('Forecast: {0}', describeForecast(event.forecast, t)));
    case 'conversation_closed':
      return line(
        'Runner',
        t('{0} gets a fresh conversation: {1}', t(ROLE_NAMES[event.role]), event.reason),
        event.cause === 'stuck' ? 'bad' : 'plain',
      );
    case 'snapshots_repaired':
      return event.losses.length === 0
        ? line('Runner', t('Repaired the damaged snapshots'))
        : line(
            'Runner',
            t('Repaired the damaged snapshots in part, and changed none of your files. {0}', event.losses.join(' ')),
            'bad',
          );
    case 'window_learnt':
      return line(
        'Runner',
        t("The model's window is smaller than was set. Keeping to {0}", plural(event.tokens, 'token', t)),
      );
    default:
      return undefined;
  }
}

function describeStart({ id, machine, place, plan }: EventOf<'mission_started'>, t: Translate): string {
  const { title } = plan.goal;
  if (machine && place)
    return t('Started mission {0} on the machine {1} in the worktree {2}: {3}', id, machine.name, place.root, title);
  if (machine) return t('Started mission {0} on the machine {1}: {2}', id, machine.name, title);
  return place
    ? t('Started mission {0} in the worktree {1}: {2}', id, place.root, title)
    : t('Started mission {0}: {1}', id, title);
}

function planning(event: Event, t: Translate): EventLine | undefined {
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
    default:
      return undefined;
  }
}

function development(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'baseline_recorded':
      return line('Runner', t('Recorded the baseline: {0}', describeBaseline(event, t)));
    case 'slice_started':
      return line('Development', t('Started {0} ({1})', event.feature, event.id));
    case 'handoff_refused':
      return failed(t('Refused the handoff'), event.failures, t);
    case 'slice_finished':
      return sliceLine(event, t);
    default:
      return undefined;
  }
}

function validation(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'validation_started':
      return line(
        'Runner',
        event.milestone === null ? t('Running the gate') : t('Validating milestone {0}', event.milestone),
      );
    case 'validation_finished': {
      const { milestone, failures } = event;
      return failures.length > 0
        ? failed(milestone === null ? t('The gate failed') : t('Milestone {0} failed', milestone), failures, t)
        : line('Runner', milestone === null ? t('The gate passed') : t('Milestone {0} passed', milestone), 'good');
    }
    case 'fix_planned':
      return line('Runner', t('Queued {0}: {1}', event.feature.id, event.feature.description));
    default:
      return undefined;
  }
}

function sliceLine({ outcome, summary, changes, failures }: EventOf<'slice_finished'>, t: Translate): EventLine {
  if (outcome === 'blocked') return line('Development', t('Cannot go on: {0}', summary), 'bad');
  if (outcome === 'cut') return line('Runner', t('Ended the slice that was under way'));
  if (outcome === 'failing') return failed(t('Closed the slice with failing checks'), failures, t);
  return line(
    'Development',
    t('Handed off, with {0} changed: {1}', plural(changes.length, 'file', t), summary),
    'good',
  );
}

function failed(what: string, failures: Failure[], t: Translate): EventLine {
  const evidence = failures.flatMap((failure) => failure.evidence)[0];
  return line('Runner', `${what}: ${someOf(failures.map(describeFailure), 3, '; ', t)}`, 'bad', evidence);
}
