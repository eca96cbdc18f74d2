// The card gateway, in test mode: it keeps the books and moves no money.
import { toCents } from '../money.js';

const balances = new Map();

export async function charge(amount) {
  const cents = centsOf(amount);
  const id = `ch_${balances.size + 1}`;
  balances.set(id, cents);
  return id;
}

export async function payBack(chargeId, amount) {
  const left = (balances.get(chargeId) ?? 0) - centsOf(amount);
  if (left < 0) throw new RangeError(`${chargeId} does not hold ${amount}.`);
  balances.set(chargeId, left);
}

function centsOf(amount) {
  if (!/^\d+\.\d\d$/.test(amount)) throw new TypeError(`An amount must look like "12.50", not ${amount}.`);
  return toCents(amount);
}
