import type { NewEvent } from '../../../core/events';
import { MAX_MESSAGE_LENGTH } from '../../../core/owner-command';
import type { Feature, Plan } from '../../../core/plan';
import { refuseBadScope } from '../../../core/scope';
import { describeProblem, readSource, type SourceFile } from '../../../lib/source-file';
import { digestOf, plural } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { type PlanSources, readPlan } from '../../planning/model/files/read-plan';
import { RULING } from '../view/notes-page';
import { isDerived, noteOf } from './notes-edits';
import { entriesIn, type Entry } from './notes-entries';

const MAX_ENTRIES = 5000;

/** Reconstructs a mission's plan and first events from its files. Results and options are never taken from files. */
export function rebuiltFrom(files: PlanSources & { notes?: SourceFile; state?: SourceFile }): {
  plan: Plan;
  events: NewEvent[];
} {
  const read = readPlan(files);
  const entries = files.notes ? entriesOf(files.notes) : [];
  const derived = entries.filter((entry) => isDerived(entry, read));
  const words = entries.filter((entry) => !isDerived(entry, read)).map(noteOf);
  const grants = derived.filter(({ text }) => text.startsWith('Exceptions: ')).flatMap(({ text }) => codeIn(text));
  const approved = /"approved": "(\w+)"/.exec(new TextDecoder().decode(files.state?.bytes))?.[1];
  return {
    plan: { ...read, features: read.features.filter((feature) => !isDroppedOnRebuild(feature)) },
    events: [
      {
        type: 'mission_rebuilt',
        editedFrom: approved === contractDigest(read) ? undefined : approved,
        grants: refuseBadScope({ allow: grants, forbid: [] }).allow,
        notes: words.flatMap(({ kind, text }) => (kind ? [{ kind, text }] : [])),
        slices: derived.filter(({ part }) => part === 'slices').map(({ text }) => text.replace(/^(?=S)/, 'Earlier: ')),
      },
      ...words
        .filter(({ kind }) => !kind)
        .map(({ text }): NewEvent => ({
          type: 'message_sent',
          text: text.replace(new RegExp(`^${RULING}`), 'An earlier ruling, which now lets off no check or test: '),
        })),
    ],
  };
}

/** Hashes the contract's assertions, so that a clone can detect that they were edited after approval. */
export function contractDigest({ contract }: Plan): string {
  return digestOf(
    JSON.stringify(contract.assertions.map(({ id, title, description, check }) => [id, title, description, check])),
  );
}

function entriesOf(notes: SourceFile): Entry[] {
  const { value = [], problems } = readSource(notes, (text, report) => {
    const entries = entriesIn(text);
    if (entries.length > MAX_ENTRIES) report(undefined, `It has over ${plural(MAX_ENTRIES, 'note')}. Shorten it.`);
    return entries.map((entry) => ({ ...entry, text: entry.text.slice(0, MAX_MESSAGE_LENGTH) }));
  });
  if (problems.length > 0) throw new UserError(problems.map(describeProblem).join('\n'));
  return value;
}

function codeIn(text: string): string[] {
  return [...text.matchAll(/(`+) ?(.+?) ?\1(?!`)/g)].flatMap((match) => match[2] ?? []);
}

/**
 * True for a fix, a fixup or a completed revision, which a rebuilt plan drops. The findings that they were for are lost,
 * and validation finds again whatever fails.
 */
function isDroppedOnRebuild({ id, fulfills, status }: Feature): boolean {
  return fulfills.length === 0 && (/^fix(up)?-\d+$/.test(id) || (/^revise-\d+$/.test(id) && status === 'completed'));
}
