import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { Session } from '../../../engine/session';
import { decodeText } from '../../../lib/decode-text';
import { memoize } from '../../../lib/memoize';
import { messageOf } from '../../../lib/user-error';
import { stampOf } from '../../../platform/store/journal-reader';
import { dataFolderOf } from '../../../platform/store/layout';
import { ledgerJournal, projectFolder, readLedger } from '../client/ledger-reader';
import { withPage } from '../model/filing';
import { emptyLedger, isShared, keyOf, type Ledger } from '../model/ledger';
import { readPage } from '../model/read-page';
import { relevanceOf, type RelevanceQuery } from '../model/relevance';
import { type Pitfall, pitfallText } from '../schema/pitfall';

const compiled = new WeakMap<Session, { stamp: string; relevantTo: (query: RelevanceQuery) => Pitfall[] }>();
const warningsOf = memoize(() => new Set<string>());

/** Returns the project and shared pitfalls that are relevant to a query. The index is cached until a file changes. */
export function relevantPitfalls(session: Session, query: RelevanceQuery): Pitfall[] {
  const { root, commonDir } = session.repository;
  const [folder, page] = [projectFolder(commonDir), join(root, AGENT_FOLDER.pitfalls)];
  const stamp = stampOf(ledgerJournal(folder), ledgerJournal(sharedFolder()), page);
  let known = compiled.get(session);
  if (known?.stamp !== stamp) {
    // A remote PITFALLS.md cannot be read here. It is imported when the runner starts and with each lesson.
    const hasPage = !session.mission.remote.machine && existsSync(page);
    const entries = orElse(session, [], () => (hasPage ? readPage(decodeText(readFileSync(page))) : []));
    const project = withPage(ledgerOf(session, folder), entries);
    const shared = [...ledgerOf(session, sharedFolder()).pitfalls.values()];
    const all = [...project.pitfalls.values(), ...shared.filter((each) => !isCopyOfOne(project, each))];
    compiled.set(session, (known = { stamp, relevantTo: orElse(session, relevanceOf([]), () => relevanceOf(all)) }));
  }
  return known.relevantTo(query);
}

function isCopyOfOne({ pitfalls, wordings }: Ledger, shared: Pitfall): boolean {
  return pitfalls.has(wordings.get(keyOf(shared)) ?? '');
}

/** Reads the ledger in `folder`. If it cannot be read, warns and returns an empty one. */
export function ledgerOf(session: Session, folder: string): Ledger {
  return orElse(session, emptyLedger(), () => readLedger(folder).ledger);
}

/** Warns the owner once about each distinct error. A mission does not depend on pitfalls, so it continues. */
export function warnOnce(session: Session, error: unknown): void {
  const warned = warningsOf(session);
  if (!warned.has(messageOf(error)))
    session.host.notice(`The mission goes on without some pitfalls. ${messageOf(error)}`);
  warned.add(messageOf(error));
}

function orElse<Value>(session: Session, fallback: Value, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    warnOnce(session, error);
    return fallback;
  }
}

/** Formats the pitfall with this id in full, or returns undefined if there is none. */
export function describePitfall(commonDir: string, id: string): string | undefined {
  const folder = isShared(id) ? sharedFolder() : projectFolder(commonDir);
  const pitfall = readLedger(folder).ledger.pitfalls.get(id.toUpperCase());
  return pitfall && pitfallText(pitfall);
}

/** The folder of the journal that all of the owner's projects share. */
export function sharedFolder(): string {
  return join(dataFolderOf(process.platform, process.env, homedir()), 'longhaul', 'shared');
}
