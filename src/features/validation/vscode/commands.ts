import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import * as z from 'zod';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import { assertionStatus } from '../../../core/status';
import { describeFailure } from '../../../core/validation';
import { forMission, RESUME } from '../../../hosts/vscode/actions';
import { withText } from '../../../hosts/vscode/commands/ask-text';
import { openDetail } from '../../../hosts/vscode/commands/documents';
import { offeringTheFile } from '../../../hosts/vscode/commands/file-problems';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/messages';
import { plain } from '../../../hosts/vscode/plain-text';
import { saveFiles } from '../../../hosts/vscode/unsaved';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';

/** A row of the Progress view, or an item of the Testing view. */
const Named = z.object({ id: z.string(), reason: z.string() }).partial().catch({});

/** The result, the commands' output and, beside them, each screenshot. */
export async function openEvidence(longhaul: Longhaul, argument: unknown): Promise<void> {
  const view = await longhaul.follower.current();
  const id = await assertionFor(view.mission, argument, vscode.l10n.t('Open Evidence'));
  if (id === undefined) return;
  await openDetail(longhaul, { kind: 'assertion', id });
  const shots = (view.mission.validation.results.get(id)?.evidence ?? [])
    .map((each) => view.evidenceFile(each, 'png'))
    .filter(existsSync);
  const where = { viewColumn: vscode.ViewColumn.Beside, preview: false, preserveFocus: true };
  for (const shot of shots) await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(shot), where);
}

export async function waiveAssertion({ follower, control, drafts }: Longhaul, argument: unknown): Promise<void> {
  const view = await follower.current();
  const assertion = await assertionFor(view.mission, argument, vscode.l10n.t('Waive an Assertion'));
  if (assertion === undefined) return;
  const shown = JSON.stringify(view.mission.plan.contract.assertions.find(({ id }) => id === assertion));
  const request = {
    draft: `waive ${view.mission.id} ${assertion}`,
    title: plain(vscode.l10n.t('Waive {0}', assertion)),
    prompt: vscode.l10n.t('The mission can then finish without proving it. The report gives your reason.'),
    placeHolder: vscode.l10n.t('Why?'),
  };
  await withText(drafts, request, Named.parse(argument).reason, async (reason) => {
    const { text } = await control.send(view, { type: 'waive', assertion, reason, shown });
    showMessage('info', text, view.runnerPid === null ? forMission(view, [RESUME]) : []);
  });
}

export async function amendPlan({ follower, control }: Longhaul): Promise<void> {
  const view = await follower.current();
  const { root } = view.repository;
  await saveFiles(root, [
    ...Object.values(PLAN_FILES).map((name) => missionFile(view.mission.id, name)),
    AGENT_FOLDER.services,
  ]);
  const { text } = await offeringTheFile(root, control.send(view, { type: 'amend' }));
  showMessage('info', text, view.runnerPid === null ? forMission(view, [RESUME]) : []);
}

export async function runGate({ follower, control }: Longhaul): Promise<void> {
  const view = await follower.current();
  const progress = { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Running the gate') };
  const earlier = view.mission.validation.history.at(-1)?.end;
  await vscode.window.withProgress(progress, () => control.gate(view));
  const { end } = view.mission.validation.history.at(-1) ?? {};
  if (!end || end === earlier)
    throw new UserError(vscode.l10n.t('The gate came to no result. {0}', view.mission.halt?.reason ?? ''));
  if (end.failures.length === 0) return showMessage('info', vscode.l10n.t('The gate passes on this tree.'));
  showMessage(
    'error',
    vscode.l10n.t(
      'The gate fails on this tree: {0}',
      someOf(end.failures.map(describeFailure), 3, '; ', vscode.l10n.t),
    ),
  );
}

async function assertionFor(mission: Mission, argument: unknown, title: string): Promise<string | undefined> {
  const { assertions } = mission.plan.contract;
  const named = Named.parse(argument).id;
  const given = assertions.find(({ id }) => named === id || named === `assertion ${id}`);
  if (given) return given.id;
  if (assertions.length === 0) throw new UserError(vscode.l10n.t('The contract is not written yet.'));
  const items = assertions.map(({ id, title }) => ({
    id,
    label: plain(title),
    description: plain(`${id}, ${vscode.l10n.t(assertionStatus(mission, id))}`),
  }));
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.id;
}
