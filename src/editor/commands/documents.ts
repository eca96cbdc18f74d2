import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../domain/agent-folder';
import { Refusal } from '../../domain/refusal';
import { planPage } from '../../formats/record/plan-page';
import { detailUri } from '../detail-documents';
import { Detail } from '../detail-text';
import type { Longhaul } from '../longhaul';
import { uriIn } from '../paths';

const PLAN_LOOKS = 15;

export async function showProgress(): Promise<void> {
  await vscode.commands.executeCommand('longhaul.progress.focus');
}

/** A page of the mission's folder. One that is not on the disk, as after `git clean`, is made from the journal. */
export async function openPage({ follower }: Longhaul, name: unknown): Promise<void> {
  const { repository, mission } = await follower.current();
  const id = basename(String(name));
  const file = uriIn(repository.root, missionFile(mission.id, id));
  await preview(existsSync(file.fsPath) ? file : detailUri(mission.id, { kind: 'page', id }));
}

/** The latest askings of the three questions, or the one with this index. */
export async function showContext({ follower }: Longhaul, asking: unknown): Promise<void> {
  const { mission } = await follower.current();
  await preview(detailUri(mission.id, { kind: 'context', id: typeof asking === 'number' ? String(asking + 1) : '' }));
}

/** The plan, with the ways to answer beside it. */
export async function openPlan(longhaul: Longhaul): Promise<void> {
  const { repository, mission } = await longhaul.follower.current();
  if (mission.question?.kind !== 'plan') return openPage(longhaul, 'PLAN.md');
  await showProgress();
  // The runner writes the page a moment after it asks, and nobody may approve a plan by reading an earlier one.
  const file = uriIn(repository.root, missionFile(mission.id, 'PLAN.md'));
  const isCurrent = async (): Promise<boolean> =>
    (await readFile(file.fsPath, 'utf8').catch(() => '')) === planPage(mission);
  for (let look = 0; look < PLAN_LOOKS; look++) {
    if (await isCurrent()) return preview(file);
    await sleep(100);
  }
  await preview(detailUri(mission.id, { kind: 'page', id: 'PLAN.md' }));
}

export async function editPlan({ follower }: Longhaul): Promise<void> {
  const { repository, mission } = await follower.current();
  if (mission.question?.kind !== 'plan')
    throw new Refusal(vscode.l10n.t('A plan can be edited only while it waits for approval.'));
  const files = [
    [vscode.l10n.t('Goal and scope'), missionFile(mission.id, PLAN_FILES.goal)],
    [vscode.l10n.t('Contract'), missionFile(mission.id, PLAN_FILES.contract)],
    [vscode.l10n.t('Features'), missionFile(mission.id, PLAN_FILES.features)],
    [vscode.l10n.t("The project's commands and services"), AGENT_FOLDER.services],
  ] as const;
  const picked = await vscode.window.showQuickPick(
    files.map(([label, path]) => ({ label, description: basename(path), path })),
    {
      title: vscode.l10n.t('Edit the Plan'),
      placeHolder: vscode.l10n.t('Approval takes these files as they then stand'),
      matchOnDescription: true,
    },
  );
  if (picked) await vscode.window.showTextDocument(uriIn(repository.root, picked.path), { preview: false });
}

export async function openProjectPitfalls({ pitfalls }: Longhaul): Promise<void> {
  const file = uriIn((await pitfalls.current()).root, AGENT_FOLDER.pitfalls);
  if (!existsSync(file.fsPath))
    throw new Refusal(vscode.l10n.t('There is no {0}. The first pitfall or mission makes one.', AGENT_FOLDER.pitfalls));
  await vscode.window.showTextDocument(file);
}

export async function openDetail({ follower }: Longhaul, argument: unknown): Promise<void> {
  const detail = Detail.parse(argument);
  const standsAlone = detail.kind === 'text' && !detail.evidence?.length;
  const view = standsAlone ? undefined : (follower.view ?? (await follower.current()));
  await vscode.window.showTextDocument(detailUri(view?.mission.id, detail), { preserveFocus: true });
}

async function preview(uri: vscode.Uri): Promise<void> {
  // The Markdown preview is an extension of its own, which can be turned off.
  const hasPreview = vscode.extensions.getExtension('vscode.markdown-language-features') !== undefined;
  // Unless it is locked, it turns to whichever Markdown file is opened next.
  if (hasPreview) await vscode.commands.executeCommand('markdown.showPreview', uri, undefined, { locked: true });
  else await vscode.window.showTextDocument(uri);
}
