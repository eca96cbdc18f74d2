import assert from 'node:assert/strict';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch';

const PRELOAD = `--require ${JSON.stringify(join(__dirname, 'preload.js'))}`;

/** The wall clock of each CLI process that gets `env`. Timers and files' times stay true. */
export function falseClock() {
  const file = join(scratchFolder({ offset: '0' }), 'offset');
  return {
    env: { NODE_OPTIONS: PRELOAD, SOAK_CLOCK_FILE: file },
    setOffset(hours) {
      writeFileSync(`${file}.new`, String(hours * 3_600_000));
      renameSync(`${file}.new`, file);
    },
  };
}

/** The heap of each CLI process that gets `env` is capped. `assertKept` holds the last one's peak in all to the cap too. */
export function memoryCap(megabytes) {
  const file = join(scratchFolder(), 'peak');
  return {
    env: { NODE_OPTIONS: `${PRELOAD} --max-old-space-size=${megabytes}`, SOAK_MEMORY_FILE: file },
    assertKept() {
      const peak = Math.round(Number(readFileSync(file, 'utf8')) / 1024);
      assert.ok(peak <= megabytes, `The process took ${peak} MB, and the cap is ${megabytes} MB.`);
      return peak;
    },
  };
}
