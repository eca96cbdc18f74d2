import { arrivalFacts, branchFacts, nextBranchCommand } from '../addons/threads/view/branch-facts';
import { describeEvent } from '../app/describe-event';
import { kindOf, QUESTION_KINDS, questionOf } from '../app/questions';
import { statusOf } from '../app/status';
import { Role, ROLE_NAMES } from '../core/conversation';
import type { Event } from '../core/events';
import { describeFailure } from '../core/evidence';
import { describeForecast, describeProgress, describeSpending, describeTime, describeUsage } from '../core/figures';
import { featuresOf, type Mission, openSlice } from '../core/mission';
import { milestonesOf } from '../core/plan';
import { waitingUntil } from '../core/spending/budget';
import { forecastOf } from '../core/spending/forecast';
import { sliceEntry } from '../features/development/view';
import { openOutOfScopePaths } from '../features/scope/model/fence/policy';
import { describeParked } from '../features/supervision/view';
import { code, inline, inlineList, list, page, quoted, section, table } from '../lib/write-markdown';

const GUIDE = [
  '[PLAN.md](PLAN.md): what was planned',
  '[PROGRESS.md](PROGRESS.md): each feature, and what it changed',
  '[ACCEPTANCE.md](ACCEPTANCE.md): each assertion, and its evidence',
  '[EVENTS.md](EVENTS.md): what happened',
  '[DECISIONS.md](DECISIONS.md): why',
  '[BLOCKERS.md](BLOCKERS.md): what is in the way',
  '[NOTES.md](NOTES.md) and [PITFALLS.md](PITFALLS.md): what was learnt',
  '[CONTEXT.md](CONTEXT.md): the three questions, and how they were answered',
  '[REPORT.md](REPORT.md): the result',
];

/** Tells the owner what they can do next, if anything. */
export function nextMove(mission: Mission): string | undefined {
  if (mission.threads.discarded !== undefined) return undefined;
  const question = questionOf(mission);
  const howToAnswer = question && kindOf(question).howToAnswer(mission);
  if (mission.proof) {
    const applying =
      mission.place && mission.delivery.applied === undefined
        ? '`longhaul apply` brings the result to your folder.'
        : undefined;
    const committing = mission.delivery.committed
      ? undefined
      : '`longhaul commit` puts the work on a branch, and `longhaul pr` opens a pull request.';
    const delivery = mission.threads.origin ? nextBranchCommand(mission) : (applying ?? committing);
    return howToAnswer ?? delivery;
  }
  if (mission.halt?.status === 'blocked') {
    if (mission.stage !== 'approved')
      return 'Clear the cause, or give advice with `longhaul say "..."`. Then `longhaul resume` tries again.';
    const drop =
      mission.patrol.parked.size > 0
        ? "take the feature and its assertions out of the plan's files and run `longhaul amend`"
        : 'drop an assertion with `longhaul waive ID "why"`';
    return `Clear the cause, give advice with \`longhaul say "..."\`, or ${drop}. Then \`longhaul resume\` tries again.`;
  }
  // The reason for a budget pause already says how to continue.
  if (mission.halt?.status === 'paused' && mission.halt.cause === 'budget') return undefined;
  if (mission.halt) return '`longhaul resume` carries on.';
  return howToAnswer;
}

export function statusPage(mission: Mission): string {
  const { status, reason } = statusOf(mission);
  const slice = openSlice(mission);
  const until = waitingUntil(mission);
  const forecast = forecastOf(mission);
  return page(
    inline(mission.plan.goal.title),
    `**${status[0]?.toUpperCase()}${status.slice(1)}.** ${inline(reason ?? '')}`.trim(),
    nextMove(mission),
    list([
      describeProgress(mission),
      ...(slice ? [`Under way: ${inline(slice.feature)}`] : []),
      ...Role.options.flatMap((role) => {
        const activity = mission.activity[role];
        return activity ? [`${ROLE_NAMES[role]}: ${inline(activity.text, 200)}`] : [];
      }),
      ...(mission.halt ? [] : describeParked(mission)).map((text) => inline(text, 300)),
      ...(until ? [`Waiting for the model until ${describeTime(until)} UTC`] : []),
      `Spent: ${describeSpending(mission)}`,
      ...Role.options
        .filter((role) => mission.spent.byRole[role].inputTokens > 0)
        .map((role) => `Of that, ${ROLE_NAMES[role]}: ${describeUsage(mission.spent.byRole[role])}`),
      ...(forecast ? [`Forecast: ${describeForecast(forecast)}`] : []),
      `Mission ${code(mission.id)}, as of ${describeTime(mission.updatedAt)} UTC`,
    ]),
    section('Origin and branch', inlineList(branchFacts(mission))),
    section('Outside events', inlineList(arrivalFacts(mission, 10))),
    section('Where to look', list(GUIDE)),
  );
}

export function progressPage(mission: Mission): string {
  const features = featuresOf(mission);
  const milestones = milestonesOf(mission.plan.features).map((milestone) =>
    section(
      `Milestone ${inline(milestone)}${mission.validation.sealed.has(milestone) ? ' (passed)' : ''}`,
      list(
        mission.validation.history
          .filter((validation) => validation.milestone === milestone)
          .flatMap(({ id, end }) =>
            (end?.failures ?? []).map((failure) => `${id} failed on ${inline(describeFailure(failure))}`),
          ),
      ),
      table(
        ['Feature', 'Status', 'Work'],
        features
          .filter((feature) => feature.milestone === milestone)
          .map(({ id, status, description }) => [inline(id), status.replace('_', ' '), inline(description, 200)]),
      ),
    ),
  );
  return page(
    'Progress',
    `${describeProgress(mission)}.`,
    ...milestones,
    section('Slices', ...mission.slices.map(sliceEntry)),
  );
}

export function eventsPage(timeline: Event[]): string {
  return page('Events', 'Oldest first, in UTC. `longhaul log --all` has every step.', eventList(timeline));
}

/** The events that DECISIONS.md lists: each answer to a question, and these. */
const DECISIONS = new Set<Event['type']>([
  ...QUESTION_KINDS.flatMap(({ waitEvents }) => waitEvents?.end ?? []),
  'question_asked',
  'exception_requested',
  'message_sent',
  'fix_planned',
  'features_replanned',
  'slices_undone',
  'slices_redone',
  'change_accepted',
  'plan_amended',
  'assertion_waived',
  'tests_excluded',
]);

export function decisionsPage(mission: Mission, timeline: Event[]): string {
  const decisions = timeline.filter(
    (event) => DECISIONS.has(event.type) || (event.type === 'note_recorded' && event.kind === 'decision'),
  );
  const assumed = mission.instructions.filter(({ kind }) => kind === 'assumption').map(({ text }) => inline(text));
  return page(
    'Decisions',
    section('The approach', mission.planning.summary && quoted(mission.planning.summary)),
    section('Assumptions that were left to stand', list(assumed)),
    section('Along the way', eventList(decisions) || 'None yet.'),
  );
}

export function blockersPage(mission: Mission, timeline: Event[]): string {
  const { status, reason } = statusOf(mission);
  const isHeld = !['planning', 'running', 'done'].includes(status);
  const failures = mission.proof ? [] : (mission.validation.history.findLast(({ end }) => end)?.end?.failures ?? []);
  const open = [
    ...(isHeld ? [`**${status}:** ${inline(reason ?? '')}`] : []),
    ...(mission.halt ? [] : describeParked(mission)).map((text) => inline(text)),
    ...failures.map((failure) => `Failed in the last validation: ${inline(describeFailure(failure))}`),
    ...(mission.proof ? [] : openOutOfScopePaths(mission)).map((path) => `Changed outside the scope: ${code(path)}`),
  ];
  const halts = timeline.filter(
    (event) => event.type === 'mission_blocked' || (event.type === 'mission_paused' && event.cause !== 'owner'),
  );
  const advice = timeline.flatMap((event) =>
    event.type === 'advice_given' && event.models.length > 0
      ? [`From ${inline(event.models.join(', '))}, ${describeTime(event.at)}:`, quoted(event.text)]
      : [],
  );
  return page(
    'Blockers',
    section('Open', list(open) || 'Nothing is in the way.', nextMove(mission)),
    section(
      'Stalls, and what was done about them',
      eventList(timeline.filter(({ type }) => type === 'recovery_started')),
    ),
    section('Advice', ...advice),
    section('Every halt so far', eventList(halts)),
  );
}

function eventList(events: Event[]): string {
  return list(
    events.flatMap((event) => {
      const line = describeEvent(event);
      return line ? [`${describeTime(event.at)} **${line.who}** ${inline(line.text, 600)}`] : [];
    }),
  );
}
