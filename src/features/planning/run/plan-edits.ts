import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import { decodeText, MAX_FILE_BYTES } from '../../../lib/decode-text';
import type { MissionStore } from '../../../platform/store/layout';
import { hashOf, WrittenFiles } from '../../../platform/store/written-files';
import type { Workspace } from '../../../platform/workspace/workspace';
import { amendmentIn, type PlanEdits } from '../model/amendment';
import type { Amendment } from '../schema/events';

export function digestOf(edits: PlanEdits): string {
  return hashOf([...edits].map(([name, bytes]) => `${name}\0${decodeText(bytes)}`).join('\0'));
}

export function offerOf(mission: Mission, edits: PlanEdits): Amendment | undefined {
  const amendment = amendmentIn(mission, edits);
  return amendment && { ...amendment, digest: digestOf(edits) };
}

export function isSameOffer(a: Amendment | undefined, b: Amendment | undefined): boolean {
  return a?.digest === b?.digest && a?.changes.join() === b?.changes.join();
}

/**
 * Shows an edit to the plan when no runner is alive to notice it: sets `mission.planning.amendment`, in memory only, to
 * the offer that the next runner will record.
 */
export async function previewOffer(mission: Mission, store: MissionStore, home: Workspace): Promise<void> {
  if (mission.stage !== 'approved') return;
  const written = new WrittenFiles(store);
  const edits: PlanEdits = new Map();
  for (const name of Object.values(PLAN_FILES)) {
    const bytes = await home.readBytes(missionFile(mission.id, name), 20 * MAX_FILE_BYTES).catch(() => undefined);
    if (bytes && !written.has(name, decodeText(bytes))) edits.set(name, bytes);
  }
  const offer = offerOf(mission, edits);
  if (!isSameOffer(offer, mission.planning.amendment)) mission.planning.amendment = offer && { ...offer, seq: 0 };
}
