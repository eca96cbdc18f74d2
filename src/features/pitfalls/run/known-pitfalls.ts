import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { Session } from '../../../engine/session';
import { decodeText } from '../../../lib/decode-text';
import { messageOf } from '../../../lib/user-error';
import { ledgerJournal, projectFolder, readLedger, stampOf } from '../../../platform/store/journal-reader';
import { withPage } from '../model/filing';
import { emptyLedger, keyOf, type Ledger } from '../model/ledger';
import { readPage } from '../model/read-page';
import { type Cue, relevanceOf } from '../model/relevance';
import type { Pitfall } from '../schema/pitfall';
import { sharedFolder } from './recall';

const compiled = new WeakMap<Session, { stamp: string; relevantTo: (cue: Cue) => Pitfall[] }>();
const complaints = new WeakMap<Session, Set<string>>();

/** The project's and the shared pitfalls that bear on this. Their files are read again only when they have changed. */
export function relevantPitfalls(session: Session, cue: Cue): Pitfall[] {
  const { root, commonDir } = session.repository;
  const [folder, page] = [projectFolder(commonDir), join(root, AGENT_FOLDER.pitfalls)];
  const stamp = stampOf(ledgerJournal(folder), ledgerJournal(sharedFolder()), page);
  let known = compiled.get(session);
  if (known?.stamp !== stamp) {
    // A page on another machine reaches the project's journal when the runner starts, and with each lesson.
    const hasPage = !session.mission.remote.machine && existsSync(page);
    const entries = orElse(session, [], () => (hasPage ? readPage(decodeText(readFileSync(page))) : []));
    const project = withPage(ledgerOf(session, folder), entries);
    const shared = [...ledgerOf(session, sharedFolder()).pitfalls.values()];
    const all = [...project.pitfalls.values(), ...shared.filter((each) => !isCopyOfOne(project, each))];
    compiled.set(session, (known = { stamp, relevantTo: orElse(session, relevanceOf([]), () => relevanceOf(all)) }));
  }
  return known.relevantTo(cue);
}

function isCopyOfOne({ pitfalls, wordings }: Ledger, shared: Pitfall): boolean {
  return pitfalls.has(wordings.get(keyOf(shared)) ?? '');
}

/** One that cannot be read counts as empty. */
export function ledgerOf(session: Session, folder: string): Ledger {
  return orElse(session, emptyLedger(), () => readLedger(folder).ledger);
}

/** A mission does not depend on the pitfalls, so the owner hears of each trouble with them once, and it goes on. */
export function complain(session: Session, error: unknown): void {
  const said = complaints.get(session) ?? new Set();
  if (!said.has(messageOf(error)))
    session.host.notice(`The mission goes on without some pitfalls. ${messageOf(error)}`);
  complaints.set(session, said.add(messageOf(error)));
}

function orElse<Value>(session: Session, fallback: Value, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    complain(session, error);
    return fallback;
  }
}
