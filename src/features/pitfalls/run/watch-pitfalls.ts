import type { Session } from '../../../engine/session';
import { queue } from '../../../platform/workspace/queue';
import { projectFolder } from '../client/ledger-reader';
import { filePitfall } from '../model/filing';
import type { OpenLedger } from '../model/ledger';
import { isProposed, titleOf } from '../schema/pitfall';
import { warnOnce } from './known-pitfalls';
import { changeLedger } from './ledger-journal';
import { importPage, writePage } from './page';
import { pinRules } from './rule-failures';

/**
 * Pins the rules, then copies the mission's lessons and notes to the project's journal and PITFALLS.md as they arrive.
 * Returns a function that stops this and waits for pending writes.
 */
export function watchPitfalls(session: Session): () => Promise<void> {
  const { mission, home, host, repository } = session;
  const [filing, writing] = [queue(), queue()];
  const failed = (error: unknown): void => warnOnce(session, error);
  const change = (action: (open: OpenLedger) => Promise<void>): Promise<void> =>
    changeLedger(projectFolder(repository.commonDir), host, action);
  // The fence would blame a running unconfined command for a change to PITFALLS.md, so this write waits for commands to
  // end. Filing in the journal does not wait.
  const write = async (): Promise<void> => {
    const release = await session.files.hold();
    await change((open) => writePage(open, home)).finally(release);
  };
  const fileAll = async (): Promise<void> => {
    await change(async (open) => {
      await importPage(open, home).catch(failed);
      for (const [source, occurrence] of mission.pitfalls.unfiled) {
        const id = filePitfall(open, occurrence);
        const pitfall = open.ledger.pitfalls.get(id);
        const [count, proposed] = pitfall ? [pitfall.count, isProposed(pitfall)] : [1, false];
        session.record({
          type: 'pitfall_filed',
          source,
          pitfall: id,
          title: titleOf(pitfall ?? occurrence.entry),
          count,
          proposed,
        });
      }
    });
    writing(write).catch(failed);
  };
  filing(() => pinRules(session)).catch(failed);
  filing(fileAll).catch(failed);
  const unsubscribe = session.subscribe(({ type }) => {
    if ((type === 'lesson_learnt' || type === 'note_recorded') && mission.pitfalls.unfiled.size > 0)
      filing(fileAll).catch(failed);
  });
  return async () => {
    unsubscribe();
    await filing(() => Promise.resolve());
    await writing(() => Promise.resolve());
  };
}
