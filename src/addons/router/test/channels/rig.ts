import assert from 'node:assert/strict';
import { RetryLaterError } from '../../run/channel';
import { openChannels } from '../../run/channels/open-channels';
import { NO_CHANNELS } from '../../schema/channel-settings';
import { Trigger } from '../../schema/trigger';

/** Call it in a `describe`. What a test opens is closed after it. */
export function rig() {
  const opened = [];
  afterEach(async () => {
    for (const thing of opened.splice(0).reverse()) await thing.close();
  });
  const keep = async (opening) => opened[opened.push(await opening) - 1];
  return {
    keep,
    async open(settings, env, intake = memoryIntake()) {
      const open = await keep(openChannels({ ...NO_CHANNELS, port: 0, ...settings }, env, intake));
      const [channel] = open.channels;
      const send = (reply) => channel.send({ id: 'R1', mayHaveArrived: false, ...reply }, new AbortController().signal);
      return { ...open, channel, intake, send };
    },
  };
}

/** Keeps in memory what the router keeps on disk. While `isFull`, it stores nothing. */
export function memoryIntake(cursors = new Map()) {
  return {
    triggers: [],
    warnings: [],
    cursors,
    isFull: false,
    async take(trigger) {
      if (this.isFull) throw new Error('The disk is full.');
      if (!this.triggers.some(({ key }) => key === trigger.key)) this.triggers.push(Trigger.parse(trigger));
    },
    cursor: (name) => cursors.get(name),
    keepCursor: async (name, value) => void cursors.set(name, value),
    warn(text) {
      this.warnings.push(text);
    },
  };
}

/** Gives the seconds. */
export async function postponed(sending) {
  const error = await sending.then(
    () => assert.fail('It was sent.'),
    (error) => error,
  );
  assert.ok(error instanceof RetryLaterError, error.stack);
  return error.seconds;
}
