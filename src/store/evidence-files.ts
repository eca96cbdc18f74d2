import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { evidenceFile, type EvidenceKind, type MissionStore } from './layout';

export function saveEvidence(store: MissionStore, id: string, kind: EvidenceKind, content: string | Uint8Array): void {
  mkdirSync(store.evidence, { recursive: true });
  writeFileSync(evidenceFile(store, id, kind), content, { flush: kind === 'patch' });
}

export function outputOf(store: MissionStore, id: string): string {
  const path = evidenceFile(store, id);
  return existsSync(path) ? readFileSync(path, 'utf8') : '(The stored output is gone.)';
}
