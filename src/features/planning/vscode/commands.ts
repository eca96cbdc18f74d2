import { basename } from 'node:path';
import * as vscode from 'vscode';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../../core/agent-folder';
import { WHEN } from '../../../core/command-declaration';
import { previewCurrent, showProgress } from '../../../hosts/vscode/commands/documents';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { withOpenFileButton } from '../../../hosts/vscode/commands/file-problems';
import { sendAndShow } from '../../../hosts/vscode/commands/send';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { saveFiles } from '../../../hosts/vscode/documents/unsaved';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { UserError } from '../../../lib/user-error';
import { planPage } from '../../../reports/plan-page';
import { editablePlanFiles } from '../model/questions';
import { approvePlan, sendPlanBack } from './answers';
import { importMission } from './import-mission';

export const PLANNING_EDITOR_COMMANDS: EditorCommands = {
  openPlan: { title: 'Open Plan', when: WHEN.hasMission, run: openPlan },
  editPlan: { title: 'Edit Plan', when: 'longhaul.question == plan', run: editPlan },
  approvePlan: { title: 'Approve Plan', icon: 'check', when: 'longhaul.question == plan', run: approvePlan },
  sendPlanBack: { title: 'Send Plan Back', icon: 'reply', when: 'longhaul.question == plan', run: sendPlanBack },
  amendPlan: { title: 'Amend Plan from Its Files', run: amendPlan },
  importMission: { title: 'Import Mission', run: importMission },
};

/** If the plan waits for approval, this also shows the Progress view, which has the buttons to answer. */
async function openPlan({ follower }: Longhaul): Promise<void> {
  if ((await follower.current()).mission.question?.kind === 'plan') await showProgress();
  await previewCurrent(follower, 'PLAN.md', planPage);
}

async function editPlan({ follower }: Longhaul): Promise<void> {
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

async function amendPlan(longhaul: Longhaul): Promise<void> {
  const view = await longhaul.follower.current();
  const { root } = view.repository;
  await saveFiles(root, editablePlanFiles(view.mission));
  await withOpenFileButton(root, sendAndShow(longhaul, view, { type: 'amend' }));
}
