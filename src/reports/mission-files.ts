import { PROOF_FILE, sliceFile, synthesisFile } from '../core/agent-folder';
import type { Event } from '../core/events';
import type { Mission } from '../core/mission';
import { assertionProof, assertionStatus } from '../core/status';
import { contextPage } from '../features/context/view';
import { assignmentRecord, handoffRecord } from '../features/development/view';
import { contractDigest } from '../features/notes/model/rebuild';
import { NOTES_PAGE, notesPage } from '../features/notes/view/notes-page';
import { pitfallsPage } from '../features/pitfalls/view';
import { planFiles } from '../features/planning/model/files/plan-files';
import { describeAmendment } from '../features/planning/model/questions';
import { type Statement, writeProofFile } from '../features/proof/model/proof-file';
import { missionStatement } from '../features/validation/model/mission-statement';
import { acceptancePage, synthesisRecord } from '../features/validation/view/acceptance-page';
import { otherInputsOf } from '../features/validation/view/proof-words';
import { inline, section } from '../lib/write-markdown';
import { planPage } from './plan-page';
import { reportPage } from './report/page';
import { blockersPage, decisionsPage, eventsPage, progressPage, statusPage } from './status-pages';

/** A file's name within the mission's folder, and its text. */
type File = [name: string, text: string];

/** Renders the pages that only Longhaul writes. `timeline` is the events that have a description. */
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

/** Renders every page that a person reads or edits, except STATUS.md. */
export function pages(mission: Mission, timeline: Event[]): File[] {
  return [...planFiles(mission), [NOTES_PAGE, notesPage(mission)], ...recordPages(mission, timeline)];
}

/** Renders STATUS.md, the only file that changes with every step. */
export function statusFile(mission: Mission): File {
  const { amendment } = mission.planning;
  const offer = amendment && `\n${section('The plan was edited', inline(describeAmendment(amendment)))}\n`;
  return ['STATUS.md', statusPage(mission) + (offer ?? '')];
}

/** Renders the JSON files for programs. Those of a feature or a milestone describe its latest attempt. */
export function dataFiles(mission: Mission): File[] {
  const files = new Map<string, unknown>([['validation-state.json', validationState(mission)]]);
  for (const slice of mission.slices) {
    files.set(sliceFile(slice.feature, 'assignment.json'), assignmentRecord(mission, slice));
    if (slice.handoff) files.set(sliceFile(slice.feature, 'handoff.json'), handoffRecord(slice, slice.handoff));
  }
  for (const validation of mission.validation.history) {
    if (validation.end) files.set(synthesisFile(validation.milestone), synthesisRecord(validation, validation.end));
  }
  return [...files].map(([name, value]) => [name, `${JSON.stringify(value, null, 2)}\n`]);
}

/** Renders a done mission's proof.json from the statement that its gate stored. */
export function proofFile(mission: Mission, stored: string): File {
  return [PROOF_FILE, writeProofFile(missionStatement(mission, JSON.parse(stored) as Statement))];
}

function validationState(mission: Mission): unknown {
  const entries = mission.plan.contract.assertions.map(({ id }) => {
    const { validation, evidence = [], reason } = mission.validation.results.get(id) ?? {};
    const [status, proof] = [assertionStatus(mission, id), assertionProof(mission, id) ?? null];
    const otherInputs = otherInputsOf(mission, id);
    return [id, { status, proof, snapshot: validation?.snapshot, evidence, otherInputs, reason }] as const;
  });
  const approved = mission.stage === 'approved' ? contractDigest(mission.plan) : mission.notes.editedFrom;
  return { assertions: Object.fromEntries(entries), approved };
}
