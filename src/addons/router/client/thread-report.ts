import { describeQuestion, kindOf, questionOf } from '../../../app/questions';
import { activeSlices, type Mission } from '../../../core/mission';
import { tally } from '../../../core/status';
import type { PauseCause } from '../../../features/steering/schema';
import { plural } from '../../../lib/text';
import { countWords, fitted } from '../../../lib/word-limits';
import { caveatsOf } from '../../../reports/caveats';
import { sourceOfThread, type Task } from '../schema/state';

/** The reasons themselves can hold an address or a path, and a thread may be public. */
const PAUSES: Record<PauseCause, string> = {
  owner: 'is paused.',
  budget: 'has spent its budget.',
  model: 'is paused, since its model is unavailable.',
  configuration: 'is paused, since something is not set up.',
  fault: 'is paused by a fault.',
};

/** What a task says in its threads: the conclusion, and what needs a person. Nothing of how it got there. */
export function threadReport(task: Task, mission: Mission, mark: string, words: number): string {
  const { id } = task;
  const { proof, halt } = mission;
  const question = questionOf(mission);
  const name = `${id}, "${task.title}",`;
  const details = `Details: longhaul status ${mission.id}`;
  const isPrivate = task.threads.every((thread) => sourceOfThread(thread) === 'inbox');
  if (proof) return fitted(words, conclusion(task, mission), whereItIs(task, mark, isPrivate));
  if (halt?.status === 'stopped') return fitted(words, `${name} is stopped, and not done.`);
  if (halt?.status === 'paused') {
    const goOn = halt.cause === 'owner' ? `Reply "resume ${id}" to go on.` : details;
    return fitted(
      words,
      `${name} ${PAUSES[halt.cause]} ${isPrivate && halt.cause !== 'owner' ? halt.reason : ''}`,
      goOn,
    );
  }
  if (halt) return fitted(words, `${name} is blocked. ${halt.reason}`, `Give advice here, then reply "resume ${id}".`);
  if (!question || mark.startsWith('stalled')) {
    return fitted(words, `${name} is not done, and its runner keeps ending.`, details);
  }
  const { rejectWord = 'reject', needsDetails, summary } = kindOf(question).chat ?? {};
  const asked = `${name} needs you. ${describeQuestion(question)} ${summary?.(mission) ?? ''}`;
  const answers = `Reply "approve ${id}", or "${rejectWord} ${id}" with your words.`;
  const isWhole = countWords(`${asked} ${answers}`) <= words && !needsDetails;
  return fitted(words, asked, isWhole ? answers : `${details} ${answers}`);
}

function conclusion(task: Task, mission: Mission): string {
  const { finished, total } = tally(mission).assertions;
  const isFirst = task.isAhead && !task.report;
  return [
    isFirst
      ? `Nobody asked, but the fault that was mentioned here is reproduced and fixed, as ${task.id}.`
      : `${task.id}, "${task.title}", is done.`,
    `The gate passed, with ${finished} of ${plural(total, 'assertion')} proven.`,
    ...caveatsOf(mission),
    activeSlices(mission).at(-1)?.handoff.summary ?? '',
  ].join(' ');
}

function whereItIs({ id, pull, committed, unpublished }: Task, mark: string, isPrivate: boolean): string {
  if (pull?.mark === mark) return `Pull request: ${pull.url}`;
  const branch = committed?.mark === mark ? `It is on the branch ${committed.branch}, not merged.` : '';
  if (unpublished?.mark !== mark) return branch;
  if (unpublished.reason === undefined) return 'The target branch has all of it already, so nothing was pushed.';
  const why = isPrivate ? fitted(20, unpublished.reason) : `See why: longhaul router ${id}`;
  return `${branch} ${branch ? 'It has no pull request.' : 'It could not be put on its branch.'} ${why}`;
}
