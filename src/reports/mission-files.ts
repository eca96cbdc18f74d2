import { sliceFile, synthesisFile } from '../core/agent-folder';
import { ownAssertions } from '../core/checks';
import type { Event } from '../core/events';
import type { Mission, Slice } from '../core/mission';
import { assertionStatus } from '../core/status';
import { contextPage } from '../features/context/view';
import { markOf } from '../features/notes/model/rebuild';
import { NOTES_PAGE, notesPage } from '../features/notes/view/notes-page';
import { pitfallsPage } from '../features/pitfalls/view';
import { planFiles } from '../features/planning/model/files/write-plan';
import { describeAmendment } from '../features/planning/model/questions';
import type { Validation } from '../features/validation/schema/state';
import { inline, section } from '../lib/write-markdown';
import { planPage } from './plan-page';
import { acceptancePage, reportPage } from './proof-pages';
import { blockersPage, decisionsPage, eventsPage, progressPage, statusPage } from './status-pages';

/** A file's name within the mission's folder, and its text. */
type File = [name: string, text: string];

/** The files that a person reads. `timeline` is the events that have a description. */
export function recordPages(mission: Mission, timeline: Event[]): File[] {
  return [
    ['PLAN.md', planPage(mission)],
    ['PROGRESS.md', progressPage(mission)],
    ['EVENTS.md', eventsPage(timeline)],
    ['DECISIONS.md', decisionsPage(mission, timeline)],
    ['BLOCKERS.md', blockersPage(mission, timeline)],
    ['PITFALLS.md', pitfallsPage(mission)],
    ['CONTEXT.md', contextPage(mission)],
    ['ACCEPTANCE.md', acceptancePage(mission)],
    ['REPORT.md', reportPage(mission)],
  ];
}

/** Every page that a person reads or writes in, but for the status. */
export function pages(mission: Mission, timeline: Event[]): File[] {
  return [...planFiles(mission), [NOTES_PAGE, notesPage(mission)], ...recordPages(mission, timeline)];
}

/** The one file that changes with every step. */
export function statusFile(mission: Mission): File {
  const { amendment } = mission.planning;
  const offer = amendment && `\n${section('The plan was edited', inline(describeAmendment(amendment)))}\n`;
  return ['STATUS.md', statusPage(mission) + (offer ?? '')];
}

/** The files for programs. A feature or a milestone has those of its latest attempt. */
export function dataFiles(mission: Mission): File[] {
  const files = new Map<string, unknown>([['validation-state.json', validationState(mission)]]);
  for (const slice of mission.slices) {
    files.set(sliceFile(slice.feature, 'assignment.json'), assignment(mission, slice));
    if (slice.handoff) files.set(sliceFile(slice.feature, 'handoff.json'), handoff(slice, slice.handoff));
  }
  for (const validation of mission.validation.history) {
    if (validation.end) files.set(synthesisFile(validation.milestone), synthesis(validation, validation.end));
  }
  return [...files].map(([name, value]) => [name, `${JSON.stringify(value, null, 2)}\n`]);
}

function validationState(mission: Mission): unknown {
  const entries = mission.plan.contract.assertions.map(({ id }) => {
    const { validation, evidence = [], reason } = mission.validation.results.get(id) ?? {};
    return [id, { status: assertionStatus(mission, id), snapshot: validation?.snapshot, evidence, reason }] as const;
  });
  const approved = mission.stage === 'approved' ? markOf(mission.plan) : mission.notes.editedFrom;
  return { assertions: Object.fromEntries(entries), approved };
}

function assignment(mission: Mission, slice: Slice): unknown {
  const feature = mission.features.find(({ id }) => id === slice.feature);
  return {
    slice: slice.id,
    feature: feature && { ...feature, status: undefined },
    assertions: feature && ownAssertions(mission, feature),
    failuresToFix: mission.fixes.get(slice.feature),
    scope: mission.plan.goal.scope,
    snapshot: slice.before,
  };
}

function handoff({ id, feature, before, commands, refusals }: Slice, end: NonNullable<Slice['handoff']>): unknown {
  return {
    slice: id,
    feature,
    outcome: end.outcome,
    summary: end.summary,
    changedFiles: end.changes,
    commands: commands.map(({ id, command, exitCode }) => ({ evidence: id, command, exitCode })),
    refusedHandoffs: refusals,
    failures: end.failures,
    snapshots: { before, after: end.after },
  };
}

function synthesis(
  { id, milestone, snapshot, trials, idle, guards, verdicts }: Validation,
  end: NonNullable<Validation['end']>,
): unknown {
  return {
    validation: id,
    milestone,
    status: end.failures.length > 0 ? 'failed' : 'passed',
    at: end.at,
    snapshot,
    commands: trials.map(({ trial, outcome, evidence }) => ({
      ...trial,
      outcome,
      exitCode: evidence.exitCode,
      evidence: evidence.id,
    })),
    notRun: idle,
    testChanges: guards?.testChanges ?? [],
    scrutiny: verdicts.scrutiny ?? null,
    behaviour: verdicts.behaviour ?? null,
    failures: end.failures,
  };
}
