import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { inEditorWords } from '../../../app/editor-wording';
import { missionFile } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import { reportPage } from '../../../reports/report/page';
import { Detail } from '../documents/detail';
import { detailUri } from '../documents/detail-documents';
import { uriIn } from '../documents/paths';
import type { Longhaul } from '../longhaul';
import type { MissionFollower } from '../mission/follower';

const PAGE_ATTEMPTS = 10;

export async function showProgress(): Promise<void> {
  await vscode.commands.executeCommand('longhaul.progress.focus');
}

/** Opens a page of the mission's folder. If the file is missing, as after `git clean`, renders it from the journal. */
export async function openPage({ follower }: Longhaul, name: unknown): Promise<void> {
  const { repository, mission } = await follower.current();
  const id = basename(String(name));
  const file = uriIn(repository.root, missionFile(mission.id, id));
  await preview(existsSync(file.fsPath) ? file : detailUri(mission.id, { kind: 'page', id }));
}

export function openReport({ follower }: Longhaul): Promise<void> {
  return previewCurrent(follower, 'REPORT.md', reportPage);
}

export async function openDetail({ follower }: Longhaul, argument: unknown): Promise<void> {
  const given = Detail.parse(argument);
  const detail = given.kind === 'text' && given.text ? { ...given, text: inEditorWords(given.text) } : given;
  const standsAlone = detail.kind === 'text' && !detail.evidence?.length;
  const view = standsAlone ? undefined : (follower.view ?? (await follower.current()));
  await vscode.window.showTextDocument(detailUri(view?.mission.id, detail), { preserveFocus: true });
}

/**
 * Previews an up-to-date page. The runner writes the file shortly after the event that notifies the owner, so this
 * waits for it. If the file does not catch up, the page is rendered from the journal.
 */
export async function previewCurrent(
  follower: MissionFollower,
  id: string,
  pageOf: (mission: Mission) => string,
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { repository, mission, runnerPid } = await follower.current();
    const file = uriIn(repository.root, missionFile(mission.id, id));
    if ((await readFile(file.fsPath, 'utf8').catch(() => '')) === pageOf(mission)) return preview(file);
    if (runnerPid === null || attempt === PAGE_ATTEMPTS) return preview(detailUri(mission.id, { kind: 'page', id }));
    await sleep(100);
  }
}

/** Opens a Markdown document in the preview, or as text if there is no preview. */
export async function preview(uri: vscode.Uri): Promise<void> {
  // The Markdown preview is an extension of its own, which can be turned off.
  const hasPreview = vscode.extensions.getExtension('vscode.markdown-language-features') !== undefined;
  // An unlocked preview would switch to whichever Markdown file is opened next.
  if (hasPreview) await vscode.commands.executeCommand('markdown.showPreview', uri, undefined, { locked: true });
  else await vscode.window.showTextDocument(uri);
}
