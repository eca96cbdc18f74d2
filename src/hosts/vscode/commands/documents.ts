import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { inEditorWords } from '../../../app/editor-wording';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import { UserError } from '../../../lib/user-error';
import { planPage } from '../../../reports/plan-page';
import { reportPage } from '../../../reports/proof-pages';
import { Detail } from '../detail';
import { detailUri } from '../detail-documents';
import type { MissionFollower } from '../follower';
import type { Longhaul } from '../longhaul';
import { uriIn } from '../paths';

const PAGE_LOOKS = 10;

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
export async function openPlan({ follower }: Longhaul): Promise<void> {
  if ((await follower.current()).mission.question?.kind === 'plan') await showProgress();
  await previewCurrent(follower, 'PLAN.md', planPage);
}

export function openReport({ follower }: Longhaul): Promise<void> {
  return previewCurrent(follower, 'REPORT.md', reportPage);
}

export async function editPlan({ follower }: Longhaul): Promise<void> {
  const { repository, mission } = await follower.current();
  if (mission.question?.kind !== 'plan')
    throw new UserError(vscode.l10n.t('A plan can be edited only while it waits for approval.'));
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
    throw new UserError(
      vscode.l10n.t('There is no {0}. The first pitfall or mission makes one.', AGENT_FOLDER.pitfalls),
    );
  await vscode.window.showTextDocument(file);
}

export async function openDetail({ follower }: Longhaul, argument: unknown): Promise<void> {
  const given = Detail.parse(argument);
  const detail = given.kind === 'text' && given.text ? { ...given, text: inEditorWords(given.text) } : given;
  const standsAlone = detail.kind === 'text' && !detail.evidence?.length;
  const view = standsAlone ? undefined : (follower.view ?? (await follower.current()));
  await vscode.window.showTextDocument(detailUri(view?.mission.id, detail), { preserveFocus: true });
}

/**
 * The runner writes a page a moment after the event that calls the owner, and nobody may judge by an earlier one. If
 * the file does not catch up, the page is made from the journal.
 */
async function previewCurrent(
  follower: MissionFollower,
  id: string,
  pageOf: (mission: Mission) => string,
): Promise<void> {
  for (let look = 1; ; look++) {
    const { repository, mission, runnerPid } = await follower.current();
    const file = uriIn(repository.root, missionFile(mission.id, id));
    if ((await readFile(file.fsPath, 'utf8').catch(() => '')) === pageOf(mission)) return preview(file);
    if (runnerPid === null || look === PAGE_LOOKS) return preview(detailUri(mission.id, { kind: 'page', id }));
    await sleep(100);
  }
}

async function preview(uri: vscode.Uri): Promise<void> {
  // The Markdown preview is an extension of its own, which can be turned off.
  const hasPreview = vscode.extensions.getExtension('vscode.markdown-language-features') !== undefined;
  // Unless it is locked, it turns to whichever Markdown file is opened next.
  if (hasPreview) await vscode.commands.executeCommand('markdown.showPreview', uri, undefined, { locked: true });
  else await vscode.window.showTextDocument(uri);
}
