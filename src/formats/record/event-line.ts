import { ROLE_NAMES } from '../../domain/conversation';
import type { Event, EventOf } from '../../domain/events';
import type { Failure } from '../../domain/evidence';
import { plural, someOf } from '../../domain/text';
import { describeFailure } from '../../domain/validation';
import { context } from './context-lines';
import { fence } from './fence-lines';
import { describeDuration, describeForecast } from './figures';
import { helpers } from './helper-lines';
import { hooks } from './hook-lines';
import { jobs } from './job-lines';
import { machines } from './machine-lines';
import { mcp } from './mcp-lines';
import { notes } from './note-lines';
import { outside } from './outside-lines';
import { patrol } from './patrol-lines';
import { pitfalls } from './pitfall-lines';
import { type EventLine, line } from './line';
import { describeBaseline, proof } from './proof-lines';
import { slices } from './slice-lines';
import { threads } from './thread-lines';

export type { EventLine } from './line';

/** Undefined for the routine of single steps, which is left to the journal. */
export function describeEvent(event: Event): EventLine | undefined {
  return (
    steering(event) ??
    planning(event) ??
    development(event) ??
    fence(event) ??
    slices(event) ??
    proof(event) ??
    validation(event) ??
    context(event) ??
    patrol(event) ??
    mcp(event) ??
    jobs(event) ??
    machines(event) ??
    notes(event) ??
    hooks(event) ??
    threads(event) ??
    pitfalls(event) ??
    outside(event) ??
    helpers(event)
  );
}

function steering(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'mission_started':
      return line(
        event.origin ? 'Router' : 'Owner',
        `Started mission ${event.id}${event.machine ? ` on the machine ${event.machine.name}` : ''}${event.place ? ` in the worktree ${event.place.root}` : ''}: ${event.plan.goal.title}`,
      );
    case 'runner_started': {
      const models = [...new Set(Object.values(event.models))].join(', ');
      return line(
        'Runner',
        `Working with the model ${models}, ${event.sandbox ? `in ${event.sandbox}` : 'with no sandbox'}`,
      );
    }
    case 'runner_woke':
      return line('Runner', `Woke after ${describeDuration(event.sleptSeconds)}, which is not charged`);
    case 'options_changed':
      return line(
        'Owner',
        `Set ${Object.entries(event.options)
          .map(([name, value]) => `${name} to ${JSON.stringify(value)}`)
          .join(', ')}`,
      );
    case 'message_sent':
      return line('Owner', `Said: ${event.text}`);
    case 'mission_paused':
      return event.cause === 'owner'
        ? line('Owner', 'Paused the mission')
        : line('Runner', `Paused: ${event.reason}`, 'bad');
    case 'mission_blocked':
      return line('Runner', `Blocked: ${event.reason}`, 'bad');
    case 'mission_stopped':
      return line('Owner', 'Stopped the mission');
    case 'mission_resumed':
      return event.revived ? line('Router', 'Started a runner for the work that is due') : line('Owner', 'Resumed the mission');
    case 'gate_requested':
      return line('Owner', 'Asked for the gate');
    case 'model_retried':
      return line(
        ROLE_NAMES[event.role],
        `Trying the model again in ${describeDuration(Math.ceil(event.waitSeconds))}: ${event.reason}`,
      );
    case 'model_awaited':
      return line(ROLE_NAMES[event.role], `Waiting for the editor: ${event.reason}`);
    case 'model_fell_back':
      return line(ROLE_NAMES[event.role], `${event.to} stands in for ${event.from}: ${event.reason}`, 'bad');
    case 'forecast_made':
      return line('Runner', `Forecast: ${describeForecast(event.forecast)}`);
    case 'conversation_closed':
      return line(
        'Runner',
        `${ROLE_NAMES[event.role]} gets a fresh conversation: ${event.reason}`,
        event.cause === 'stuck' ? 'bad' : 'plain',
      );
    case 'window_learnt':
      return line('Runner', `The model's window is smaller than was set. Keeping to ${plural(event.tokens, 'token')}`);
    default:
      return undefined;
  }
}

function planning(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'survey_recorded':
      return line('Master', `Surveyed the repository: ${event.survey.summary}`);
    case 'question_asked':
      return line('Master', `Asks: ${event.text}`, 'asks');
    case 'question_answered':
      if (event.unattended) return line('Runner', "Let Master's assumption stand, as --yes allows");
      return line('Owner', event.answer === undefined ? "Let Master's assumption stand" : `Answered: ${event.answer}`);
    case 'contract_written':
      return line('Master', `Wrote the contract: ${plural(event.contract.assertions.length, 'assertion')}`);
    case 'features_written':
      return line('Master', `Wrote ${plural(event.features.length, 'feature')}`);
    case 'project_proposed':
      return line(
        'Master',
        `Proposed the project's commands: ${Object.keys(event.project.commands).join(', ') || 'none'}`,
      );
    case 'plan_proposed':
      return line('Runner', 'The plan is ready for approval', 'asks');
    case 'plan_rejected':
      return line('Owner', `Sent the plan back: ${event.comment}`);
    case 'plan_approved':
      return event.unattended
        ? line('Runner', 'Approved the plan, as --yes allows')
        : line('Owner', 'Approved the plan');
    default:
      return undefined;
  }
}

function development(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'baseline_recorded':
      return line('Runner', `Recorded the baseline: ${describeBaseline(event)}`);
    case 'slice_started':
      return line('Development', `Started ${event.feature} (${event.id})`);
    case 'handoff_refused':
      return failed('Refused the handoff', event.failures);
    case 'slice_finished':
      return sliceLine(event);
    default:
      return undefined;
  }
}

function validation(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'validation_started':
      return line('Runner', event.milestone === null ? 'Running the gate' : `Validating milestone ${event.milestone}`);
    case 'validation_finished': {
      const what = event.milestone === null ? 'The gate' : `Milestone ${event.milestone}`;
      return event.failures.length > 0
        ? failed(`${what} failed`, event.failures)
        : line('Runner', `${what} passed`, 'good');
    }
    case 'fix_planned':
      return line('Runner', `Queued ${event.feature.id}: ${event.feature.description}`);
    default:
      return undefined;
  }
}

function sliceLine({ outcome, summary, changes, failures }: EventOf<'slice_finished'>): EventLine {
  if (outcome === 'blocked') return line('Development', `Cannot go on: ${summary}`, 'bad');
  if (outcome === 'cut') return line('Runner', 'Ended the slice that was under way');
  if (outcome === 'failing') return failed('Closed the slice with failing checks', failures);
  return line('Development', `Handed off, with ${plural(changes.length, 'file')} changed: ${summary}`, 'good');
}

function failed(what: string, failures: Failure[]): EventLine {
  const evidence = failures.flatMap((failure) => failure.evidence)[0];
  return line('Runner', `${what}: ${someOf(failures.map(describeFailure), 3, '; ')}`, 'bad', evidence);
}
