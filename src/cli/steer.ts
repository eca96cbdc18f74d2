import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendCommand } from '../client/send-command';
import { OwnerCommand } from '../domain/owner-command';
import { Refusal } from '../domain/refusal';
import { obey } from '../runner/obey';
import { lockForCommand, Session } from '../runner/session';
import { findMission, type MissionStore } from '../store/layout';
import { Beacon } from '../store/lock';
import { runnerPid } from '../store/lock-holder';
import type { Repository } from '../workspace/repository';
import { hostWith, repositoryHere } from './here';
import { EXIT, print, printJson } from './output';

const ECHOES: Record<OwnerCommand['type'], string> = {
  approve: 'Approved.',
  reject: 'Your answer is recorded.',
  say: 'The agents get your message before their next step.',
  pause: 'Paused.',
  stop: 'Stopped.',
  report_save: '',
};

export async function steer(id: string | undefined, command: OwnerCommand, flags: { json?: boolean }): Promise<number> {
  const repository = await repositoryHere();
  const store = findMission(repository.commonDir, id);
  await deliver(repository, store, command);
  // Whoever pauses a mission expects to be able to resume it, or to edit its files, on the next line.
  if (command.type === 'pause' || command.type === 'stop') await runnerGone(store);
  const pid = await runnerPid(store.lock);
  if (flags.json) printJson({ id: store.id, runnerPid: pid });
  else
    print(`${ECHOES[command.type]}${pid === null && command.type !== 'stop' ? ' "longhaul resume" carries on.' : ''}`);
  return EXIT.success;
}

/** For hosts that found no runner alive: the command comes on standard input. */
export async function steerFromInput(id: string): Promise<number> {
  return steer(id, OwnerCommand.parse(JSON.parse(await text(process.stdin))), { json: true });
}

/** A runner may be just starting or just leaving, so it takes a few tries to find out who has the mission. */
async function deliver(repository: Repository, store: MissionStore, command: OwnerCommand): Promise<void> {
  for (let attempt = 0; attempt < 100; attempt++) {
    if (await sendCommand(store, command)) return;
    const lock = await lockForCommand(repository, store);
    if (lock instanceof Beacon) {
      const session = new Session(repository, store, lock, hostWith(undefined));
      return obey(session, command).finally(() => session.close());
    }
    await sleep(100);
  }
  throw new Refusal(`The runner of mission ${store.id} does not take commands. Try again.`);
}

async function runnerGone(store: MissionStore): Promise<void> {
  for (let attempt = 0; attempt < 400 && (await runnerPid(store.lock)) !== null; attempt++) await sleep(50);
}
