import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../lib/user-error';
import { filedIds, missionIds, storeFolder } from './layout';

/**
 * The UTC time and a few words of the title. Each second goes to one mission of a repository, whichever process or
 * work tree asks, and the id sorts after those of earlier missions even when the clock was set back.
 */
export function newMissionId(repository: { root: string; commonDir: string }, title: string, now: number): string {
  const times = missionIds(repository.commonDir).map((id) =>
    Date.parse(id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, '$1-$2-$3T$4:$5:$6Z')),
  );
  const filed = filedIds(repository);
  const words = (title.toLowerCase().match(/[a-z0-9]{1,12}/g) ?? []).filter(
    (word) => !/^(a|an|the|to|in|of|on|for|from|with|and)$/.test(word),
  );
  for (let time = Math.max(now, ...times.filter(Number.isFinite).map((earlier) => earlier + 1000)); ; time += 1000) {
    const stamp = new Date(time).toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    if (!filed.some((id) => id.startsWith(stamp)) && reserve(repository.commonDir, stamp))
      return [stamp, ...words.slice(0, 3)].join('-');
  }
}

/** Of several processes that make the same folder, only one succeeds. */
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
