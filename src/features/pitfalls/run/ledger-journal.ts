import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { folderName } from '../../../core/agent-folder';
import { UserError } from '../../../lib/user-error';
import { LineWriter } from '../../../platform/store/line-writer';
import { LockSocket } from '../../../platform/store/lock';
import { readJsonFile } from '../../../platform/workspace/files/attempt';
import { LEDGER_HEADER, ledgerJournal, readLedger } from '../client/ledger-reader';
import { applyToLedger, LedgerEvent, type NewLedgerEvent, type OpenLedger } from '../model/ledger';
import { Example, type Sighting } from '../schema/pitfall';

type LessonOf = Pick<Sighting, 'mission' | 'source'>;

/**
 * Runs `change` while holding the journal's lock. Several runners and CLI commands write to the same journal, so each
 * takes the lock for just one change.
 */
export async function changeLedger<Result>(
  folder: string,
  host: { now(): number; notice(text: string): void },
  change: (open: OpenLedger) => Result | Promise<Result>,
): Promise<Result> {
  const lockSocket = await LockSocket.open(dirname(folder));
  let lines: LineWriter | undefined;
  try {
    for (let tries = 0; await lockSocket.claim(join(folder, 'lock'), { kind: 'command', mission: '' }); tries++) {
      if (tries === 400) throw new UserError(`Another longhaul process has held ${folder} for ten seconds. Try again.`);
      await sleep(25);
    }
    const path = ledgerJournal(folder);
    if (!existsSync(path)) LineWriter.create(path, [LEDGER_HEADER]);
    const read = readLedger(folder);
    const writer = (lines = new LineWriter(path, read.wholeBytes));
    if (writer.tornRecordFile)
      host.notice(`The last record of ${path} was cut short. It was moved to ${writer.tornRecordFile}.`);
    const record = (newEvent: NewLedgerEvent): void => {
      const event = LedgerEvent.parse({ seq: ++read.seq, at: new Date(host.now()).toISOString(), ...newEvent });
      applyToLedger(read.ledger, event);
      writer.append(event, { durable: true });
    };
    return await change({ ledger: read.ledger, record });
  } finally {
    lines?.close();
    lockSocket.close();
  }
}

/** Stores an example beside the journal, because a mission's snapshots are eventually deleted. */
export function saveExample(folder: string, lesson: LessonOf, example: Example): void {
  LineWriter.create(exampleFile(folder, lesson), [example]);
}

export function readExample(folder: string, lesson: LessonOf): Example | undefined {
  return readJsonFile(Example, exampleFile(folder, lesson));
}

export function removeExample(folder: string, lesson: LessonOf): void {
  rmSync(exampleFile(folder, lesson), { force: true });
}

function exampleFile(folder: string, { mission, source }: LessonOf): string {
  return join(folder, 'examples', `${folderName(mission)}.${folderName(source)}.json`);
}
