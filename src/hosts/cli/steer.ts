import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { OwnerCommand } from '../../app/commands';
import { describeQuestion, kindOf, openQuestions, questionOf } from '../../app/questions';
import type { Mission } from '../../core/mission';
import type { Outcome } from '../../core/owner-command';
import type { Question } from '../../core/question';
import { hasEnded } from '../../core/status';
import { lockForCommand } from '../../engine/locks';
import { scopePath } from '../../features/scope/cli/scope-path';
import { UserError } from '../../lib/user-error';
import type { MissionStore } from '../../platform/store/layout';
import { LockSocket } from '../../platform/store/lock';
import type { Repository } from '../../platform/workspace/repository';
import { missionsIn, MissionView } from '../client/mission-view';
import { sendCommand } from '../client/send-command';
import { handleCommand } from '../runner/handle-command';
import { openSession } from '../runner/open-session';
import { withMissionId } from './advice';
import { hostWith, ownersRepository } from './environment';
import { EXIT, print, printJson, tell } from './output';
import { canAsk, confirm, dropTypedInput } from './prompt';

export interface OfMission {
  mission?: string;
  json?: boolean;
}

/** One repository's mission, as the target of the owner's commands. */
export interface Target {
  view: MissionView;
  send(command: OwnerCommand, commandId?: string): Promise<Outcome>;
}

export async function targetOf(id: string | undefined): Promise<Target> {
  const repository = await ownersRepository();
  const view = await MissionView.open(repository, id);
  return { view, send: (command, commandId = randomUUID()) => deliver(repository, view.store, command, commandId) };
}

/** Sends a command to a mission, by default the newest, and prints the outcome. */
export async function steer(
  id: string | undefined,
  wanted: OwnerCommand | ((view: MissionView) => OwnerCommand),
  flags: { json?: boolean },
): Promise<number> {
  const target = await targetOf(id);
  const command = typeof wanted === 'function' ? wanted(target.view) : wanted;
  const { repository, mission } = target.view;
  const isAnswer = command.type === 'approve' || command.type === 'reject';
  if (isAnswer && id === undefined && !flags.json && missionsIn(repository).length > 1)
    tell(`Answering the newest mission, ${mission.id}.`);
  if (!isAnswer) return report(target, await target.send(command), flags);
  const open = questionOf(mission);
  if (open && !command.item && !flags.json && !(await isMeant(mission, open))) {
    tell('Nothing was sent.');
    return EXIT.notDone;
  }
  // An answer names its question, since another may open while it waits in the queue. A question raised by an edit is
  // not named, because the runner reads the edit again when the answer arrives.
  const question = open && kindOf(open).isRaisedByEdit ? undefined : open?.seq;
  return report(target, await target.send({ ...command, question }), flags);
}

/**
 * Asks a person at a terminal whether they mean this question, if several are open. It may have gone ahead of the one
 * that they last read.
 */
async function isMeant(mission: Mission, question: Question): Promise<boolean> {
  const { size } = new Set(openQuestions(mission).map(({ seq }) => seq));
  if (size < 2 || !canAsk()) return true;
  tell(`${size} questions are open, and this one is first:\n\n${describeQuestion(question)}\n`);
  await dropTypedInput();
  return confirm('Is your answer for this one?');
}

export function pathIn({ repository, workRoot }: MissionView, written: string): string {
  return scopePath([workRoot, repository.root], written).replaceAll('\\', '/').replace(/^\.\//, '');
}

/** Prints a command's outcome, with a hint to resume if the mission has work left and no runner. */
export async function report({ view }: Target, outcome: Outcome, { json }: { json?: boolean }): Promise<number> {
  await view.refresh();
  // After a halt, wait for the runner to exit, so that a script's next line can resume the mission or edit its files.
  for (let attempt = 0; attempt < 400 && view.mission.halt && view.runnerPid !== null; attempt++) {
    await sleep(50);
    await view.refresh();
  }
  const { mission, runnerPid } = view;
  const canResume = runnerPid === null && !hasEnded(mission) && !mission.question;
  const advice = canResume ? withMissionId(view.repository, mission.id, ' "longhaul resume" carries on.') : '';
  if (json) printJson({ id: mission.id, runnerPid, ...outcome });
  else print(`${outcome.text}${advice}`);
  outcome.warnings?.forEach(tell);
  return EXIT.success;
}

/** Carries out a command read from standard input. The editor and the router use this when no runner is alive. */
export async function steerFromInput(id: string): Promise<number> {
  const sent: unknown = await json(process.stdin);
  const { commandId } = z.object({ commandId: z.string().optional() }).parse(sent);
  const target = await targetOf(id);
  return report(target, await target.send(OwnerCommand.parse(sent), commandId), { json: true });
}

/** Sends the command to the runner, or carries it out here if there is none. Retries while a runner starts or exits. */
async function deliver(
  repository: Repository,
  store: MissionStore,
  command: OwnerCommand,
  commandId: string,
): Promise<Outcome> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const outcome = await sendCommand(store, command, commandId);
    if (outcome) return outcome;
    const lock = await lockForCommand(repository, store);
    if (lock instanceof LockSocket) {
      const session = openSession(repository, store, lock, hostWith(undefined));
      return handleCommand(session, command, { commandId }).finally(() => session.close());
    }
    await sleep(100);
  }
  throw new UserError(`The runner of mission ${store.id} does not take commands. Try again.`);
}
