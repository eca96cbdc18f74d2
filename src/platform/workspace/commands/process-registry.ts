import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as z from 'zod';
import { attempt, readJsonFile, textOrEmpty } from '../files/attempt';
import { once } from '../queue';

/** Identifies a process by its id and start time, since the system reuses ids. */
const Process = z.object({ pid: z.int().min(1), start: z.string() });
type Process = z.infer<typeof Process>;

const Entry = z.object({ runner: Process, supervisor: Process, tag: z.int() });
type Entry = z.infer<typeof Entry>;

/**
 * Records each running command in a file, so that its processes can be killed later. A command's watchdog normally does
 * that when the runner dies; this covers a watchdog that was itself killed or stopped. Failing to write a record never
 * blocks the command.
 */
export class ProcessRegistry {
  private readonly self = once(() => identify(process.pid));

  constructor(private readonly folder: string) {}

  /**
   * Registers a command. The returned function unregisters it, after killing its remaining processes if `kill` is set.
   */
  register(pid: number, tag: number): (kill: boolean) => Promise<void> {
    const file = join(this.folder, `${pid}-${tag}.json`);
    const entered = Promise.all([this.self(), identify(pid)]).then(([runner, supervisor]) => {
      if (!runner || !supervisor) return undefined;
      const entry = { runner, supervisor, tag };
      if (!existsSync(this.folder)) attempt(() => mkdirSync(this.folder, { mode: 0o700 }));
      attempt(() => writeFileSync(file, JSON.stringify(entry)));
      return entry;
    });
    return async (kill) => {
      const entry = await entered;
      if (entry && kill) await endProcessesOf(entry);
      attempt(() => unlinkSync(file));
    };
  }

  /** Kills the commands whose runner has died. */
  async endAbandoned(): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => [])) {
      const file = join(this.folder, name);
      const entry = readJsonFile(Entry, file);
      if (!entry || (await isAlive(entry.runner))) continue;
      await endProcessesOf(entry);
      await rm(file, { force: true }).catch(() => undefined);
    }
  }
}

async function endProcessesOf({ supervisor, tag }: Entry): Promise<void> {
  if (supervisor.pid > 1 && (await isAlive(supervisor))) kill(-supervisor.pid);
  if (process.platform !== 'linux') return;
  const [boot, since] = supervisor.start.split(' ');
  const belongsToCommand = (pid: number): boolean => {
    if (!new RegExp(`^Max file locks +${tag} `, 'm').test(procFile(`${pid}/limits`))) return false;
    const [itsBoot, start] = linuxStartOf(pid)?.split(' ') ?? [];
    return itsBoot === boot && Number(start) >= Number(since);
  };
  // Several rounds are needed, because a process may start another just before it is killed.
  for (let round = 0; round < 3; round++) readdirSync('/proc').map(Number).filter(belongsToCommand).forEach(kill);
}

async function isAlive({ pid, start }: Process): Promise<boolean> {
  return (await identify(pid))?.start === start;
}

/** Returns undefined for a process that has ended, and always on Windows. */
async function identify(pid: number): Promise<Process | undefined> {
  if (process.platform === 'win32') return undefined;
  const start =
    process.platform === 'linux'
      ? linuxStartOf(pid)
      : await promisify(execFile)('/bin/ps', ['-o', 'lstart=', '-p', `${pid}`], { env: { TZ: 'UTC' } }).then(
          ({ stdout }) => stdout.trim(),
          () => undefined,
        );
  return start ? { pid, start } : undefined;
}

/** Returns a process's start time, as the boot id and the clock ticks since that boot. */
function linuxStartOf(pid: number): string | undefined {
  const stat = procFile(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat && fields[0] !== 'Z' ? `${procFile('sys/kernel/random/boot_id').trim()} ${fields[19]}` : undefined;
}

function procFile(path: string): string {
  return textOrEmpty(`/proc/${path}`);
}

function kill(pid: number): void {
  // The process may have ended already.
  attempt(() => process.kill(pid, 'SIGKILL'));
}
