import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf } from '../../lib/user-error';

/**
 * The holder of a lock. A lock is a folder of numbered claims, of which the highest counts. Its holder is alive while
 * its socket accepts connections, which stays accurate through kill -9, reboots, sleep and reused process ids.
 */
export const Holder = z.object({
  /** A CLI `command` holds the lock briefly when no runner is alive. */
  kind: z.enum(['runner', 'command']),
  mission: z.string(),
  pid: z.number(),
  socket: z.string(),
  /** The secret that every command must send. A sandboxed agent may find the socket, but cannot read this file. */
  token: z.string(),
});
export type Holder = z.infer<typeof Holder>;

export const HOLDER_FILE = 'holder.json';

export async function liveHolder(lock: string): Promise<Holder | undefined> {
  return holderOfClaim(lock, claimsOf(lock).at(-1) ?? 0);
}

export async function runnerPid(lock: string): Promise<number | null> {
  const holder = await liveHolder(lock);
  return holder?.kind === 'runner' ? holder.pid : null;
}

/** Returns the numbers of a lock's claims, in ascending order. */
export function claimsOf(lock: string): number[] {
  try {
    return readdirSync(lock)
      .filter((name) => /^\d+$/.test(name))
      .map(Number)
      .sort((a, b) => a - b);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

export async function holderOfClaim(lock: string, claim: number): Promise<Holder | undefined> {
  let holder: Holder;
  try {
    holder = Holder.parse(JSON.parse(readFileSync(join(lock, String(claim), HOLDER_FILE), 'utf8')));
  } catch {
    // Claims are created atomically, so an unreadable one was removed or was lost in a power cut.
    return undefined;
  }
  return (await accepts(holder.socket)) ? holder : undefined;
}

export function accepts(socket: string): Promise<boolean> {
  return new Promise((resolve) => {
    const connection = connect(socket, () => {
      connection.destroy();
      resolve(true);
    });
    // A full backlog or another user's socket still means that the holder is alive.
    connection.on('error', (error) => resolve(['EAGAIN', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')));
  });
}
