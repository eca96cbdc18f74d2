import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { NewEvent } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import { sourceFile } from '../../../engine/project-files';
import { decodeText } from '../../../lib/decode-text';
import { oneLine } from '../../../lib/text';
import { inline, list } from '../../../lib/write-markdown';
import type { Workspace } from '../../../platform/workspace/workspace';
import { noteOf } from '../model/notes-edits';
import { entriesIn, keyOf } from '../model/notes-entries';
import { repeats } from '../model/sameness';
import { notesOf } from '../schema/state';

const TEMPLATE =
  '# Facts\n\n<!-- What finished missions found out. You may edit it. Every agent is given the last of these. -->\n';
const MAX_BRIEF_CHARACTERS = 2500;

/** Begins a line that withdraws an earlier fact. The fact's own line stays in the file, since a person may have written it. */
export const RETRACTED = 'No longer true: ';

/** Appends a finished mission's facts to the project's facts file. Each is added once, so a deleted one stays out. */
export async function keepFacts(mission: Mission, home: Workspace, record: (event: NewEvent) => void): Promise<void> {
  const facts = mission.proof ? notesOf(mission, 'fact').filter(({ isKept }) => !isKept) : [];
  if (facts.length === 0) return;
  const { bytes } = (await sourceFile(home, AGENT_FOLDER.facts)) ?? { bytes: new Uint8Array() };
  const page = decodeText(bytes).trimEnd() || TEMPLATE;
  const known = standingFacts(page);
  const added = facts.filter((fact) => !known.some((text) => repeats(text, fact.text)));
  const lines = list(added.map(({ text }) => inline(text)));
  const text = `${page}\n${lines}\n`.replaceAll('\n', bytes.includes(0x0d) ? '\r\n' : '\n');
  if (lines) await home.writeBytes(AGENT_FOLDER.facts, Buffer.from(text));
  record({ type: 'facts_kept', added: added.length });
}

/** Formats the last entries of the project's facts file, as many as fit in a brief. */
export function briefFacts(page: string): string {
  const facts = standingFacts(page).map((text) => oneLine(text, 600));
  let room = MAX_BRIEF_CHARACTERS;
  const shown = facts.slice(facts.findLastIndex(({ length }) => (room -= length + 3) < 0) + 1);
  const rest = shown.length < facts.length ? ` The file has ${facts.length - shown.length} more.` : '';
  return shown.length > 0 ? `Facts from earlier missions, which may have changed since.${rest}\n${list(shown)}` : '';
}

/** Returns the facts of the project's facts file that no later line has withdrawn. */
export function standingFacts(page: string): string[] {
  let facts: string[] = [];
  for (const entry of entriesIn(page)) {
    const wrong = entry.text.startsWith(RETRACTED) && keyOf(entry.text.slice(RETRACTED.length));
    if (wrong) facts = facts.filter((each) => keyOf(each) !== wrong);
    else facts.push(noteOf(entry).text);
  }
  return facts;
}
