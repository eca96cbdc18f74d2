import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../lib/user-error';
import { filesOnlyIds, missionIds, storeFolder } from './layout';

/**
 * Creates a mission id from the UTC time and a few words of the title. No two missions of a repository get the same
 * second, whichever process or work tree asks, and a new id sorts last even if the clock was set back.
 */
export function newMissionId(repository: { root: string; commonDir: string }, title: string, now: number): string {
  const times = missionIds(repository.commonDir).map((id) =>
    Date.parse(id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, '$1-$2-$3T$4:$5:$6Z')),
  );
  const filesOnly = filesOnlyIds(repository);
  const words = (title.toLowerCase().match(/[a-z0-9]{1,12}/g) ?? []).filter(
    (word) => !/^(a|an|the|to|in|of|on|for|from|with|and)$/.test(word),
  );
  for (let time = Math.max(now, ...times.filter(Number.isFinite).map((earlier) => earlier + 1000)); ; time += 1000) {
    const stamp = new Date(time).toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    if (!filesOnly.some((id) => id.startsWith(stamp)) && reserve(repository.commonDir, stamp))
      return [stamp, ...words.slice(0, 3)].join('-');
  }
}

/** Claims a timestamp by creating a folder, which succeeds for only one process. */
function reserve(commonDir: string, stamp: string): boolean {
  const taken = join(storeFolder(commonDir), 'ids');
  mkdirSync(taken, { recursive: true, mode: 0o700 });
  try {
    mkdirSync(join(taken, stamp));
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}
