import { setTimeout as sleep } from 'node:timers/promises';
import { Cron } from 'croner';
import { messageOf, UserError } from '../../../../lib/user-error';
import type { Schedule } from '../../schema/channel-settings';
import type { Intake } from '../channel';
import type { ChannelContext, Connection } from './connection';

/** How often to check the clock. One long timer would not do, because timers stop while the machine sleeps. */
const CLOCK_CHECK_MS = 15_000;
/** A run that is later than this counts as missed. */
const LATE_MS = 5 * 60_000;

export function connectSchedules(schedules: Schedule[], { intake, closed }: ChannelContext): Connection {
  const timed = schedules.map((schedule) => ({ schedule, cron: cronOf(schedule) }));
  return {
    // A schedule has nobody to reply to. Its replies stay in the router's journal.
    channel: { source: 'schedule', send: () => Promise.resolve() },
    async watch() {
      while (!closed.aborted) {
        for (const { schedule, cron } of timed) {
          await runIfDue(schedule, cron, intake).catch((error: unknown) =>
            intake.warn(`The schedule "${schedule.name}" could not run: ${messageOf(error)}`),
          );
        }
        await sleep(CLOCK_CHECK_MS, undefined, { signal: closed }).catch(() => undefined);
      }
    },
  };
}

function cronOf({ name, cron: pattern, timezone }: Schedule): Cron {
  try {
    const cron = new Cron(pattern, { timezone });
    if (!cron.nextRun()) throw new Error('That time never comes.');
    return cron;
  } catch (error) {
    throw new UserError(`The schedule "${name}" cannot run at "${pattern}". ${messageOf(error)}`);
  }
}

/** Triggers only the most recent due run, however many have passed. A new or changed schedule has no missed runs. */
async function runIfDue(schedule: Schedule, cron: Cron, intake: Intake): Promise<void> {
  const { name, text, catchUp, timezone = '' } = schedule;
  const now = new Date();
  const cursor = `schedule:${name} ${schedule.cron} ${timezone}`.trim();
  const since = intake.cursor(cursor);
  if (since) {
    const [due] = cron.previousRuns(1, now);
    if (!due || due <= new Date(since)) return;
    const key = `schedule:${name}/${due.toISOString()}`;
    if (catchUp || now.getTime() - due.getTime() <= LATE_MS) {
      const from = { source: 'schedule', kind: 'schedule', sender: 'schedule', place: name } as const;
      await intake.take({ ...from, key, thread: key, labels: [], addressed: true, title: name, text });
    } else intake.warn(`The schedule "${name}" missed its run of ${due.toISOString()}.`);
    return intake.keepCursor(cursor, due.toISOString());
  }
  return intake.keepCursor(cursor, now.toISOString());
}
