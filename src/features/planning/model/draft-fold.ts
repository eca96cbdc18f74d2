import type { Event } from '../../../core/events';
import type { Failure } from '../../../core/evidence';
import { addRuling, type Mission, openSlice } from '../../../core/mission';
import { oneLine } from '../../../lib/text';

/** Folds the owner's changes of mind, from their message to their answer on the amendment that Master drafts from it. */
export function applyDrafts(mission: Mission, event: Event): void {
  const { planning } = mission;
  const { seq } = event;
  switch (event.type) {
    case 'message_sent':
      // A message from before the plan was proposed has gone into the plan.
      if (mission.stage !== 'drafting')
        planning.requests.push({ seq, text: event.text, isWeighed: false, failing: failingNow(mission) });
      return;
    case 'slice_reviewed': {
      const text = [event.review.text, ...event.review.comments.map((each) => each.text)].join('\n').trim();
      // A failed revision is seldom a change of mind, so only Development brings a review's words to Master.
      if (text) planning.requests.push({ seq, text, isWeighed: true, failing: [] });
      return;
    }
    case 'amendment_not_drafted':
      return markWeighed(mission, event.upTo);
    case 'amendment_drafted':
      markWeighed(mission, event.draft.upTo);
      planning.draft = event.draft;
      return ask(mission, seq);
    case 'slices_undone':
    case 'slices_redone':
      // These clear the open question, but the draft is about the plan and not about the tree.
      if (![...mission.patrol.deferred.values()].some(({ kind }) => kind === 'drafted_amendment')) ask(mission, seq);
      return;
    case 'draft_declined': {
      const declined = settle(mission);
      planning.overruled.push(...declined);
      planning.hasDeclinedDraft = true;
      const text = `The contract and the existing tests stand. Where an earlier message conflicts with them, follow them, and take back what you changed for it. Their words: ${event.text}`;
      return addRuling(mission, event, text);
    }
    case 'plan_amended':
      if (!planning.draft) return;
      if (event.isDrafted) {
        planning.confirmedTests.push(...planning.draft.testsMayChange);
        addRuling(mission, event, `This holds now, even against the goal: ${oneLine(planning.draft.summary)}`);
        settle(mission);
      } else close(mission);
      return;
    default:
  }
}

/** True if a check has begun to fail since a message that Master has not compared with the contract. */
export function mayFollowFromMessage({ planning: { requests, draft } }: Mission, failures: Failure[]): boolean {
  const subjects = failures.filter(isAboutBehaviour).map(({ subject }) => subject);
  return (
    !draft && requests.some(({ isWeighed, failing }) => !isWeighed && subjects.some((each) => !failing.includes(each)))
  );
}

/** True if the draft that waits for the owner may settle one of these failures. */
export function awaitsDraft({ planning: { draft } }: Mission, failures: Failure[]): boolean {
  if (!draft) return false;
  return failures.some(({ kind, subject }) =>
    kind === 'weakened' ? draft.testsMayChange.length > 0 : kind === 'assertion' && draft.assertions.includes(subject),
  );
}

/** True for a failure that an amendment could settle, unlike a broken build or a stub. */
export function isAboutBehaviour({ kind, subject }: Failure): boolean {
  return kind === 'assertion' || kind === 'weakened' || (kind === 'command' && /^test(:|$)/.test(subject));
}

function ask(mission: Mission, seq: number): void {
  const { draft } = mission.planning;
  if (draft) mission.question = { seq, kind: 'drafted_amendment', summary: draft.summary, diff: draft.diff };
}

function failingNow(mission: Mission): string[] {
  const refused = openSlice(mission)?.refusals.at(-1)?.failures ?? [];
  const found = mission.validation.history.findLast(({ end }) => end)?.end?.failures ?? [];
  return [...refused, ...found].map(({ subject }) => subject);
}

function markWeighed({ planning }: Mission, upTo: number): void {
  for (const request of planning.requests) request.isWeighed ||= request.seq <= upTo;
}

/** Closes the draft, and the requests that it was made from. Returns their `seq`s. */
function settle(mission: Mission): number[] {
  const { requests, draft } = mission.planning;
  const settled = requests.filter(({ seq }) => seq <= (draft?.upTo ?? 0));
  mission.planning.requests = requests.slice(settled.length);
  close(mission);
  return settled.map(({ seq }) => seq);
}

function close(mission: Mission): void {
  mission.planning.draft = undefined;
  if (mission.question?.kind === 'drafted_amendment') mission.question = undefined;
}
