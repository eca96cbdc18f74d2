import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { makeFolder } from '../commands/home/links';
import { readJsonFile } from '../files/attempt';
import type { CheckoutFolders } from './folders';
import { stampOthers, sweep } from './sweep';

const Stamped = z.array(z.tuple([z.string(), z.string()]));

/** Runs an install with an empty home folder, and records what it leaves there. */
export async function recordingHome<T>(folders: CheckoutFolders, install: () => Promise<T>): Promise<T> {
  writeFileSync(recordOf(folders), '[]');
  resetHome(folders);
  const result = await install();
  writeFileSync(recordOf(folders), JSON.stringify([...stampOthers(folders.home, new Set())]));
  return result;
}

/** Leaves in the checkout's home folder only what the last install made, so that no run depends on an earlier one. */
export function resetHome(folders: CheckoutFolders): void {
  const made = readJsonFile(Stamped, recordOf(folders));
  if (makeFolder(folders.home)) sweep(folders.home, { tracked: new Set(), stamps: new Map(made) });
}

function recordOf({ records }: CheckoutFolders): string {
  return join(records, 'home.json');
}
