import type { Session } from '../../../engine/session';
import { projectFolder } from '../../../platform/store/journal-reader';
import { queue } from '../../../platform/workspace/queue';
import { file } from '../model/filing';
import type { OpenLedger } from '../model/ledger';
import { isProposed, titleOf } from '../schema/pitfall';
import { complain } from './known-pitfalls';
import { changeLedger } from './ledger-journal';
import { takeInPage, writePage } from './page';
import { pinRules } from './rule-failures';

/**
 * Pins the rules, and carries the mission's lessons and notes to the project's journal and page, for as long as the
 * runner lives. Gives the function that ends it.
 */
export function watchPitfalls(session: Session): () => Promise<void> {
  const { mission, home, host, repository } = session;
  const [filing, writing] = [queue(), queue()];
  const failed = (error: unknown): void => complain(session, error);
  const change = (action: (open: OpenLedger) => Promise<void>): Promise<void> =>
    changeLedger(projectFolder(repository.commonDir), host, action);
  // An unconfined command would be blamed for the page, so only the page waits for it to end.
  const write = async (): Promise<void> => {
    const release = await session.files.hold();
    await change((open) => writePage(open, home)).finally(release);
  };
  const fileAll = async (): Promise<void> => {
    await change(async (open) => {
      await takeInPage(open, home).catch(failed);
      for (const [source, met] of mission.pitfalls.unfiled) {
        const id = file(open, met);
        const pitfall = open.ledger.pitfalls.get(id);
        const [count, proposed] = pitfall ? [pitfall.count, isProposed(pitfall)] : [1, false];
        session.record({
          type: 'pitfall_filed',
          source,
          pitfall: id,
          title: titleOf(pitfall ?? met.entry),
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
