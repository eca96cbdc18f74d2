import { readFile, stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import { describeEnding } from '../../../core/evidence';
import { assertionEvidence, type CitedEvidence } from '../../../features/validation/view/proof-words';
import { displayText } from '../../../reports/dashboard/display-text';
import type { EvidencePreview } from '../../../reports/dashboard/state';
import type { MissionView } from '../../client/mission-view';

const MAX_PREVIEWS = 8;
const MAX_OUTPUT = 4000;
const MAX_SCREENSHOT_BYTES = 4 << 20;

/** Previews the evidence of an assertion's latest result. Screenshots are inlined, so the page needs no file access. */
export function evidencePreviewsOf(view: MissionView, assertion: string): Promise<EvidencePreview[]> {
  const cited = assertionEvidence(view.mission, assertion, vscode.l10n.t);
  return Promise.all(cited.slice(0, MAX_PREVIEWS).map((each) => previewOf(view, each)));
}

async function previewOf(view: MissionView, { evidence, label }: CitedEvidence): Promise<EvidencePreview> {
  const { id, command } = evidence;
  const output = await readFile(view.evidenceFile(id), 'utf8').catch(() => undefined);
  return {
    id,
    label,
    command: displayText(command, 1000),
    ending: describeEnding(evidence, vscode.l10n.t),
    output: output && displayText(output.trimEnd(), MAX_OUTPUT),
    screenshot: await dataUrlOf(view.evidenceFile(id, 'png')).catch(() => undefined),
  };
}

async function dataUrlOf(path: string): Promise<string | undefined> {
  if ((await stat(path)).size > MAX_SCREENSHOT_BYTES) return undefined;
  return `data:image/png;base64,${await readFile(path, 'base64')}`;
}
