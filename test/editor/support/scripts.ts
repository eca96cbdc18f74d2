import { call, inTurn, ONE_FILE } from '../../support/missions';

/** What Master says to plan ONE_FILE, up to and with the proposal. */
export const PLANNING = [
  call('survey', { summary: 'One file matters.' }),
  call('contract', { assertions: [{ id: 'VAL-1', title: 'The file says ok', check: 'grep -x ok out.txt' }] }),
  call('features', { features: ONE_FILE.features }),
  call('propose', { summary: 'One step.' }),
];

export const plansOneFile = () => inTurn(...PLANNING);

export const never = () => new Promise(() => {});

/** A reply that is held back until `release` is called. */
export function heldBack(reply) {
  const held = { isAsked: false };
  const released = new Promise((resolve) => (held.release = resolve));
  held.reply = async () => {
    held.isAsked = true;
    await released;
    return reply;
  };
  return held;
}
