import { activeSlices, featureById, type FinishedSlice, type Mission } from '../../core/mission';
import { isAdded } from '../../core/queue';
import type { FileChange } from '../../core/snapshot';
import { isDocPath, isTestPath } from '../../features/proof/model/split/test-paths';
import { oneLine, plural, wholeSentences } from '../../lib/text';
import { inline, list, prose } from '../../lib/write-markdown';

/** A planned feature's slice, and the later slices that revised or fixed it. */
interface Change {
  first: FinishedSlice;
  later: FinishedSlice[];
}

/** A summary that is shorter than this, such as "Done.", tells nothing. The feature's description replaces it. */
const MIN_SUMMARY = 7;

/** Tells what changed and why, from Development's handoffs. */
export function changesText(mission: Mission): string {
  const changes = changesOf(mission);
  const [only] = changes;
  if (!only) return '';
  const text =
    changes.length === 1
      ? [wordsOf(only, mission.plan.goal.title), laterWords(only)].filter(Boolean).join('\n\n')
      : list(
          changes.map((change) =>
            [itemOf(change), laterWords(change)]
              .join('\n')
              .trim()
              .replace(/\n(?=.)/g, '\n  '),
          ),
        );
  return [changes.length > 1 && purposeOf(mission), text, fileCounts(changedFiles(mission))]
    .filter(Boolean)
    .join('\n\n');
}

/** Returns the mission's changes by file: those that the gate proved, or else those of its slices. */
export function changedFiles(mission: Mission): FileChange[] {
  const changes = mission.proof?.end?.changes ?? activeSlices(mission).flatMap(({ handoff }) => handoff.changes);
  const firstOfEach = new Map(changes.toReversed().map((change) => [change.path, change]));
  return [...firstOfEach.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
}

/**
 * Returns the goal's opening paragraph, since no single handoff says why the whole was done. A routed mission's goal
 * may quote text that had a smaller audience than the report has.
 */
function purposeOf({ plan: { goal }, threads }: Mission): string | false {
  const opening = goal.text
    .split(/\n\s*\n|^#.*/m)
    .map((paragraph) => oneLine(paragraph))
    .find((paragraph) => paragraph !== '' && paragraph !== goal.title);
  const isProse = opening !== undefined && /^\p{L}[^:：]{30}/u.test(opening);
  return !threads.origin && isProse && `> From the request: ${inline(wholeSentences(opening, 400))}`;
}

function changesOf(mission: Mission): Change[] {
  const changes: Change[] = [];
  const slices = activeSlices(mission);
  const isChanged = ({ feature }: FinishedSlice): boolean =>
    slices.some((each) => each.feature === feature && each.handoff.changes.length > 0);
  // The summary of an attempt that was cut short or blocked is not about the change.
  const told = slices.filter((slice) => ['done', 'failing'].includes(slice.handoff.outcome) && isChanged(slice));
  for (const handedOff of told) {
    const { feature, handoff } = handedOff;
    const summary =
      handoff.summary.trim().length < MIN_SUMMARY ? featureById(mission, feature).description : handoff.summary;
    const slice = { ...handedOff, handoff: { ...handoff, summary } };
    const paths = new Set(slice.handoff.changes.map(({ path }) => path));
    const earlier = changes.findLast(({ first }) =>
      isAdded(mission, slice.feature)
        ? first.handoff.changes.some(({ path }) => paths.has(path))
        : first.feature === slice.feature,
    );
    if (earlier) earlier.later.push(slice);
    else changes.push({ first: slice, later: [] });
  }
  return changes;
}

/** Splits a handoff's summary as a commit message. Without a blank line after its first, it has no subject. */
function messageOf({ handoff: { summary } }: FinishedSlice): { subject?: string; body: string } {
  const [, subject, body] = /^(.+)\n\s*\n([^]+)$/.exec(summary.trim()) ?? [];
  return body ? { subject, body } : { body: summary.trim() };
}

function wordsOf({ first }: Change, title: string): string {
  const { subject, body } = messageOf(first);
  const isNews = subject !== undefined && sentence(subject).toLowerCase() !== sentence(title).toLowerCase();
  return [isNews && sentence(subject), prose(body)].filter(Boolean).join('\n\n');
}

function itemOf({ first }: Change): string {
  const { subject, body } = messageOf(first);
  if (subject === undefined) return body.includes('\n') ? prose(body) : sentence(body);
  const text = prose(body);
  return `${sentence(subject)}${/^(- |```)/.test(text) ? '\n' : ' '}${text}`;
}

/** A later slice that only added to the tests has corrected nothing. */
function laterWords({ later }: Change): string {
  const corrections = later.filter(({ handoff }) => !handoff.changes.every(({ path }) => isTestPath(path)));
  return list(
    corrections.map((slice) => {
      const { subject, body } = messageOf(slice);
      return `After review: ${sentence(subject ?? wholeSentences(body, 300))}`;
    }),
  );
}

function sentence(text: string): string {
  return inline(text).replace(/(?<![.!?。！？])$/, '.');
}

function fileCounts(files: FileChange[]): string {
  const tests = files.filter(({ path }) => isTestPath(path)).length;
  const docs = files.filter(({ path }) => !isTestPath(path) && isDocPath(path)).length;
  const counts = { source: files.length - tests - docs, test: tests, documentation: docs };
  const parts = Object.entries(counts).flatMap(([kind, count]) => (count > 0 ? plural(count, `${kind} file`) : []));
  return files.length > 0 ? `Changed: ${parts.join(', ')}.${docs === 0 ? ' No documentation changed.' : ''}` : '';
}
