import { setTimeout as sleep } from 'node:timers/promises';
import { NotYet } from '../../agent/tool';
import { isRefused, standingsIn } from '../../domain/fence';
import { type Mission, openSlice, sure } from '../../domain/mission';
import { outsideAgent } from '../../domain/outside/agents';
import { Refusal } from '../../domain/refusal';
import type { Standing } from '../../domain/scope';
import { saveEvidence } from '../../store/evidence-files';
import type { FileChanger } from '../../tools/desk';
import type { Session } from '../session';
import { lookoutOf } from './lookout';
import { fencedSnapshot, nextPatchId, revertStrays, setAside } from './strays';
import { recordUnsavedWaits } from './unsaved-waits';

const EXCEPTION =
  'Find a way without it. If there is none, ask the owner for an exception: call handoff with status "blocked", ' +
  'the reason, and the paths in "needs".';

const OUTSIDE_EXCEPTION = 'Find a way without it. If there is none, say so in your last message.';

/** Said at a slice's first change. Without it a small model goes on writing, and more often it would hurry a strong one. */
const WAY_ON = 'Go on, or call handoff if the assignment is finished.';

/** How long a change waits for the owner to save. Asking the model again would cost more. */
const TYPING_WAIT_MS = 10_000;

/** Development's way to a file: the change is judged before it is made, and recorded as the slice's own. */
export function fencedFiles(session: Session, signal: AbortSignal): FileChanger {
  const { mission, workspace, authorship } = session;
  const lookout = lookoutOf(session);
  return {
    async changeFile(written, attempt, change) {
      const path = await workspace.resolve(written);
      const standing = admitChange(session, path, attempt);
      await untilSaved(session, path, signal);
      return lookout.around(path, async () => {
        const before = standing === 'allowed' ? undefined : await fencedSnapshot(session);
        const isFirst = openSlice(mission)?.touched.size === 0 && !outsideAgent(mission);
        // Recorded first, so that a crash cannot leave a change that looks like the owner's.
        session.record({ type: 'files_changed', paths: [path] });
        authorship.toolChanged(path);
        const result = await change(workspace, path);
        if (standing === 'allowed') return isFirst ? `${result} ${WAY_ON}` : result;
        session.record({
          type: 'violation_recorded',
          violation: { path, standing, by: 'development', outcome: 'kept', before },
        });
        return `${result}\nBut ${whyNot(standing)}. The mission cannot finish until you revert it or the owner allows it.`;
      });
    },

    async revertFile(written) {
      // A stray may itself be a symbolic link, which resolving would follow.
      const path = mission.strays.has(written) ? written : await workspace.resolve(written);
      await untilSaved(session, path, signal);
      await lookout.around(path, async () => {
        if (mission.strays.has(path) || !isWeakened(mission, path)) await revertStrays(session, [path], 'development');
        else await restoreTest(session, path);
      });
      authorship.toolChanged(path);
      return path;
    },
  };
}

/** Refuses a change that the scope does not let through, and records the attempt. */
export function admitChange(session: Session, path: string, attempt: { old?: string; new: string }): Standing {
  const standing = standingsIn(session.mission)(path);
  if (standing !== 'allowed' && isRefused(session.mission, standing)) throw refusal(session, path, standing, attempt);
  return standing;
}

function isWeakened(mission: Mission, path: string): boolean {
  const open = openSlice(mission);
  const told = [
    ...(open?.refusals.flatMap(({ failures }) => failures) ?? []),
    ...(mission.fixes.get(open?.feature ?? '') ?? []),
  ];
  return told.some(({ kind, subject }) => kind === 'weakened' && subject === path) && mission.touched.has(path);
}

/** No git command could do this, since the baseline may hold the owner's uncommitted work. So may the file, which is kept. */
async function restoreTest(session: Session, path: string): Promise<void> {
  const [before, after] = [sure(session.mission.baseline, 'baseline').snapshot, await session.workspace.snapshot()];
  session.record({ type: 'files_changed', paths: [path] });
  await setAside(session, { id: nextPatchId(session), by: 'development', before, after, paths: [path] });
}

/** The attempt is kept, so that the owner can see what an exception would let in. */
function refusal(
  session: Session,
  path: string,
  standing: Exclude<Standing, 'allowed'>,
  attempt: { old?: string; new: string },
): Refusal {
  const marked = (mark: string, text: string): string[] =>
    text
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => mark + line);
  const lines = [...(attempt.old === undefined ? [] : marked('-', attempt.old)), ...marked('+', attempt.new)];
  const heading = attempt.old === undefined ? '@@ the whole file @@' : '@@ one piece of the file @@';
  const patch = nextPatchId(session);
  saveEvidence(session.store, patch, 'patch', `${[`--- a/${path}`, `+++ b/${path}`, heading, ...lines].join('\n')}\n`);
  session.record({
    type: 'violation_recorded',
    violation: { path, standing, by: 'development', outcome: 'refused', patch },
  });
  const advice = outsideAgent(session.mission) ? OUTSIDE_EXCEPTION : EXCEPTION;
  return new Refusal(`${path} was not changed: ${whyNot(standing)}. ${standing === 'reserved' ? '' : advice}`.trim());
}

export async function untilSaved(session: Session, path: string, signal: AbortSignal): Promise<void> {
  recordUnsavedWaits(session, [path]);
  for (let waited = 0; session.authorship.unsaved().includes(path); waited += 100) {
    if (waited >= TYPING_WAIT_MS) {
      throw new NotYet(
        `${path} was not changed: the owner has unsaved typing in it. Do the rest of your work, then read it and try again.`,
      );
    }
    await sleep(100, undefined, { signal });
  }
}

function whyNot(standing: Exclude<Standing, 'allowed'>): string {
  return {
    reserved: 'it belongs to git or to Longhaul, and no agent may change it',
    forbidden: "the mission's scope forbids it",
    outside: "it is outside the paths that the mission's scope allows",
  }[standing];
}
