import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { storeFolder } from '../../../platform/store/layout';

const Timings = z.record(z.string(), z.number());

/** Returns the seconds that each project command took in the last mission. It is only a hint, so errors give {}. */
export function readTimings(gitDir: string): Record<string, number> {
  try {
    return Timings.parse(JSON.parse(readFileSync(fileOf(gitDir), 'utf8')));
  } catch {
    return {};
  }
}

export function saveTimings(gitDir: string, timings: Record<string, number>): void {
  writeFileSync(fileOf(gitDir), JSON.stringify(timings));
}

function fileOf(gitDir: string): string {
  return join(storeFolder(gitDir), 'timings.json');
}
