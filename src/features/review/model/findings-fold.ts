import type { Event, EventOf } from '../../../core/events';
import type { Failure, Finding, RaisedFinding } from '../../../core/evidence';
import { findingFailure, openFindings } from '../../../core/findings';
import { addRuling, assertDefined, type Mission, openSlice, sliceById } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { putFirst } from '../../../core/queue';
import type { Snapshot } from '../../../core/snapshot';
import type { ReviewState } from '../schema/state';

/** Folds the findings of reviewers, the patrol and the editor, from when they are raised until they are closed. */
export function applyFindings(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'slice_inspected':
      return recordInspection(mission, event);
    case 'habits_noticed':
      return raise(mission, event.findings, { by: 'patrol', source: event.slice });
    case 'errors_reported': {
      const isStill = ({ text }: Finding): boolean => event.findings.some((each) => each.text === text);
      close(mission, (each) => each.by === 'editor' && each.path === event.path && !isStill(each));
      return raise(mission, event.findings, { by: 'editor', source: openSlice(mission)?.id ?? '' });
    }
    case 'validation_started':
      return keepUnfixedAsDoubts(mission, event.snapshot);
    case 'verdict_given':
      return recordVerdictFindings(mission, event);
    case 'findings_sent':
      if (event.feature) queueFixup(mission, event.feature, event.ids);
      return markSent(mission, event.ids);
    case 'fix_planned':
      return markSent(
        mission,
        event.failures.flatMap(({ finding }) => finding ?? []),
      );
    case 'slice_finished':
      return recordAnswer(mission, event);
    case 'slices_undone': {
      const isGone = ({ source, path }: RaisedFinding): boolean =>
        event.slices.includes(source) || event.paths.includes(path ?? '');
      mission.review.reversals = mission.review.reversals.filter(({ later }) => !isGone(later));
      return close(mission, isGone);
    }
    case 'reversal_noticed':
      // The later finding is closed while work goes on, so that no agent is sent it.
      listReversal(mission, event).later.state = 'closed';
      return;
    case 'reversal_found':
      mission.question = { kind: 'reversal', ...listReversal(mission, event) };
      return;
    case 'reversal_ruled':
      return resolveReversal(mission, event);
    default:
  }
}

/** A finding belongs to the last of the reviewed slices that changed its file. */
function recordInspection(mission: Mission, { slice, earlier = [], findings }: EventOf<'slice_inspected'>): void {
  const slices = [...earlier, slice].map((id) => sliceById(mission, id));
  for (const each of slices) Object.assign(each, { awaitsInspection: false, isInspected: true });
  for (const finding of findings) {
    const author = slices.findLast(({ handoff }) => handoff?.changes.some(({ path }) => path === finding.path));
    raise(mission, [finding], { by: 'inspection', source: author?.id ?? slice });
  }
}

function findingById({ review: { findings } }: Mission, id: string): RaisedFinding {
  return assertDefined(
    findings.find((finding) => finding.id === id),
    `finding ${id}`,
  );
}

/** Lists two opposite findings for the owner, unless they are listed already. */
function listReversal(
  mission: Mission,
  event: EventOf<'reversal_noticed' | 'reversal_found'>,
): ReviewState['reversals'][number] {
  const [earlier, later] = [findingById(mission, event.earlier), findingById(mission, event.later)];
  const listed = mission.review.reversals.find((each) => each.later === later);
  if (listed) return listed;
  const reversal = { seq: event.seq, earlier, later };
  mission.review.reversals.push(reversal);
  return reversal;
}

/** Keeps or dismisses the later of two opposite findings, and tells the agents what the owner decided. */
function resolveReversal(mission: Mission, { seq, at, ruling }: EventOf<'reversal_ruled'>): void {
  const { review, validation, question } = mission;
  const later = question?.kind === 'reversal' ? question.later : review.reversals[0]?.later;
  if (!later) return;
  if (question?.kind === 'reversal') mission.question = undefined;
  review.reversals = review.reversals.filter((each) => each.later !== later);
  later.ruled = true;
  if (ruling !== undefined) later.state = 'closed';
  const isLater = ({ finding }: Failure): boolean => finding === later.id;
  if (validation.fixAttempts.unfixed?.failures.some(isLater)) validation.fixAttempts.unfixed = undefined;
  if (ruling === undefined && ![...mission.fixes.values()].flat().some(isLater)) {
    later.state = 'new';
    validation.sentBack.push(findingFailure(later));
    // The milestone was sealed without this demand, so its fix is reviewed like any other.
    validation.sealed.delete(validation.history.find(({ id }) => id === later.source)?.milestone ?? '');
  }
  const text =
    ruling === undefined
      ? `Of two opposite demands, this one stands: ${later.text}`
      : `This demand is dismissed: ${later.text} Instead: ${ruling}`;
  addRuling(mission, { seq, at }, text);
}

/**
 * Keeps the blocking findings from earlier validations of this same tree open, as doubts. The defect is still there,
 * even if the next reviewer overlooks it.
 */
function keepUnfixedAsDoubts(mission: Mission, snapshot: Snapshot): void {
  const onThisTree = mission.validation.history.filter((each) => each.snapshot === snapshot).map(({ id }) => id);
  for (const finding of openFindings(mission)) {
    if (finding.weight === 'blocks' && onThisTree.includes(finding.source)) finding.weight = 'doubt';
  }
}

function recordVerdictFindings(mission: Mission, { validator, verdict }: EventOf<'verdict_given'>): void {
  const { id } = assertDefined(mission.validation.history.at(-1), 'validation');
  // A finding that blocked an earlier round is closed: it must be shown again to block this one.
  close(mission, (each) => verdict.cleared.includes(each.id) || (each.weight === 'blocks' && each.source !== id));
  raise(mission, verdict.findings, { by: validator, source: id });
}

/** Adds findings. A repeat of an open finding (same file and text) is ignored, unless it blocks and so replaces it. */
function raise(mission: Mission, findings: Finding[], origin: Pick<RaisedFinding, 'by' | 'source'>): void {
  for (const finding of findings) {
    const weight = weightOf(mission, finding);
    const same = openFindings(mission).find(({ path, text }) => path === finding.path && text === finding.text);
    if (same && weight !== 'blocks') continue;
    if (same) same.state = 'closed';
    mission.review.findings.push({
      ...finding,
      ...origin,
      id: `F${mission.review.findings.length + 1}`,
      weight,
      state: 'new',
    });
  }
}

function queueFixup(mission: Mission, feature: Feature, ids: string[]): void {
  const findings = ids.map((id) => findingById(mission, id));
  putFirst(mission, { ...feature });
  mission.fixes.set(feature.id, findings.map(findingFailure));
  mission.review.fixups.set(feature.id, findings);
}

function markSent(mission: Mission, ids: string[]): void {
  for (const finding of openFindings(mission)) if (ids.includes(finding.id)) finding.state = 'sent';
}

/**
 * Records a handoff's summary as the answer to each doubt that Development was sent, and closes the doubt if the slice
 * changed its file.
 */
function recordAnswer(mission: Mission, { changes, summary }: EventOf<'slice_finished'>): void {
  for (const finding of openFindings(mission)) {
    // A slice that changes nothing disputes the finding, which then no longer blocks.
    if (finding.weight === 'blocks' && finding.state === 'sent' && changes.length === 0) finding.weight = 'doubt';
    if (
      finding.weight !== 'doubt' ||
      finding.state !== 'sent' ||
      finding.answer !== undefined ||
      finding.by === 'editor'
    )
      continue;
    if (changes.some(({ path }) => path === finding.path)) finding.state = 'closed';
    finding.answer = summary;
  }
}

function close(mission: Mission, isClosed: (finding: RaisedFinding) => boolean): void {
  for (const finding of openFindings(mission)) if (isClosed(finding)) finding.state = 'closed';
}

/**
 * Reviewers also report defects that do not exist. So a finding blocks only if a command showed it, it is in the
 * mission's own diff, and the owner has not already ruled on opposite findings in that file.
 */
function weightOf(
  { development: { touched }, review: { findings } }: Mission,
  finding: Finding,
): RaisedFinding['weight'] {
  const { kind, path, evidence, backlog } = finding;
  const isOurs = path === undefined || touched.has(path);
  if (backlog || (kind === 'defect' && !isOurs)) return 'backlog';
  const isSettled = findings.some((earlier) => earlier.ruled && earlier.path === path);
  return evidence.length > 0 && isOurs && !isSettled ? 'blocks' : 'doubt';
}
