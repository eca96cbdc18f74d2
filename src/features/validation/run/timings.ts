import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { storeFolder } from '../../../platform/store/layout';
import { readJsonFile } from '../../../platform/workspace/files/attempt';

const Timings = z.record(z.string(), z.number());

/** Returns the seconds that each project command took in the last mission. It is only a hint, so errors give {}. */
export function readTimings(gitDir: string): Record<string, number> {
  return readJsonFile(Timings, fileOf(gitDir)) ?? {};
}

export function saveTimings(gitDir: string, timings: Record<string, number>): void {
  writeFileSync(fileOf(gitDir), JSON.stringify(timings));
}

function fileOf(gitDir: string): string {
  return join(storeFolder(gitDir), 'timings.json');
}
