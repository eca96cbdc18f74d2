import { newEditsOf, patternOf } from '../../../core/calibration';
import { activeSlices, featuresOf, type Mission } from '../../../core/mission';
import { isUnfinished } from '../../../core/plan';
import { assertionStatus } from '../../../core/status';
import { oneLine } from '../../../lib/text';
import { diffBlock, inline, inlineList, list, page, section } from '../../../lib/write-markdown';
import { remarksOf } from '../../review/schema/review';
import { scopeList } from '../../scope/view';
import type { NoteKind } from '../schema/events';
import { notesOf } from '../schema/state';

export const NOTES_PAGE = 'NOTES.md';

/** The fixed sentences of NOTES.md. The parser skips them, since they are not notes. */
export const WORDING = {
  noContract: 'The contract is not written yet.',
  none: 'None yet.',
  nothing: 'Nothing.',
  slices: "In Development's own words. Only ACCEPTANCE.md says what is proven.",
  edits: "The owner's own edits:",
  invitation: 'What you add, reword, tick off or delete on this page reaches the agents before their next step.',
};

export const RULING = 'Ruling: ';

/** Renders NOTES.md: what somebody would need to take over the mission. */
export function notesPage(mission: Mission): string {
  const { plan, proof } = mission;
  const noted = (kind: NoteKind): string[] => notesOf(mission, kind).map(({ text }) => item(text));
  const criteria = plan.contract.assertions.map(
    ({ id, title }) => `[${assertionStatus(mission, id) === 'passed' ? 'x' : ' '}] ${inline(`${id}: ${title}`)}`,
  );
  const features = featuresOf(mission)
    .filter(isUnfinished)
    .map(({ id, description }) => inline(`${id}: ${description}`, 200));
  const todo = proof ? [] : [...features, ...noted('todo').map((text) => `[ ] ${text}`)];
  const finished = [
    ...(mission.notes.rebuilt?.slices ?? []),
    ...activeSlices(mission).map(
      ({ id, feature, handoff }) => `${id} ${feature} (${handoff.outcome}): ${handoff.summary}`,
    ),
  ].map((text) => inline(text, 200));
  return page(
    `Notes: ${inline(plan.goal.title)}`,
    section('Done criteria', list(criteria) || WORDING.noContract),
    section('Scope', scopeList(mission)),
    patternSection(mission),
    section('Facts', list(noted('fact')) || WORDING.none),
    section('To do', list(todo) || WORDING.nothing),
    section('Decisions', list(noted('decision')) || WORDING.none),
    section('Failed paths', list(noted('failed_path')) || WORDING.none),
    section('Finished slices', finished.length > 0 && WORDING.slices, list(finished)),
    // This section comes last, so that text appended to the file becomes a message.
    section('From the owner', WORDING.invitation, list(ownerInstructions(mission))),
  );
}

function patternSection(mission: Mission): string {
  const { history } = mission.review;
  // The reasons for a rejection are listed with the owner's other rulings.
  const remarks = history.filter(({ ruling }) => ruling !== 'reject').flatMap(remarksOf);
  const example = patternOf(mission)?.description;
  const points = [
    ...(example ? [example] : []),
    ...remarks.slice(-20).map((each) => `The owner said: ${oneLine(each, 600)}`),
  ];
  const edits = history.map((review) => newEditsOf(mission, review)).join('');
  return section('Pattern', inlineList(points), edits && `${WORDING.edits}\n\n${diffBlock(edits)}`);
}

/** Lists the owner's instructions, except those that are shown under another heading. */
function ownerInstructions({ instructions, proof, notes: { entries: notes, unlisted } }: Mission): string[] {
  const shown = new Set(
    notes.filter(({ kind }) => kind !== 'pitfall' && !(proof && kind === 'todo')).map(({ relay }) => relay),
  );
  return instructions
    .filter(({ seq }) => !shown.has(seq) && !unlisted.has(seq))
    .map(({ kind, text }) => item(kind === 'ruling' ? `${RULING}${text}` : text));
}

function item(text: string): string {
  return text
    .split('\n')
    .map((line) => inline(line))
    .filter(Boolean)
    .join('\n  ');
}

/** Stamps the page with the latest event, because a person may save a version that they opened long ago. */
export function withVersion(text: string, { seq, at }: { seq: number; at: string }): string {
  return text.replace('\n', `\n\n<!-- Longhaul: as of event ${seq}, ${at} -->\n`);
}

export function splitVersion(text: string): { text: string; version?: { seq: number; at: string } } {
  const [mark, seq, at] = /\n?<!-- Longhaul: as of event (\d+), (\S+) -->\n?/.exec(text) ?? [];
  return mark && at ? { text: text.replace(mark, ''), version: { seq: Number(seq), at } } : { text };
}
