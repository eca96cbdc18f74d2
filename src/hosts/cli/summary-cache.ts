import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { stampOf } from '../../platform/store/journal-reader';
import type { MissionStore } from '../../platform/store/layout';
import { runnerPid } from '../../platform/store/lock-holder';
import { attempt } from '../../platform/workspace/files/attempt';
import type { Repository } from '../../platform/workspace/repository';
import { viewOrPreview } from '../client/files-only-mission';
import { type Summary, summaryOf } from '../client/mission-list';

/**
 * Returns a mission's summary. That of a mission with no runner is cached beside its journal, for as long as neither the
 * journal nor this program changes. The cache may be missing, cut short or impossible to write.
 */
export async function readSummary(repository: Repository, store: MissionStore): Promise<Summary> {
  const stamp = stampOf(store.journal, __filename);
  const isIdle = existsSync(store.journal) && (await runnerPid(store.lock)) === null;
  const cached = attempt(() => JSON.parse(readFileSync(store.summary, 'utf8')) as { stamp: string; summary: Summary });
  if (isIdle && cached?.stamp === stamp) return cached.summary;
  const summary = summaryOf(await viewOrPreview(repository, store));
  if (isIdle && summary.report.runnerPid === null)
    attempt(() => writeFileSync(store.summary, JSON.stringify({ stamp, summary }), { mode: 0o600 }));
  return summary;
}
