import * as vscode from 'vscode';
import * as z from 'zod';
import { displayName } from '../../../addons/acp/schema/agents';
import { WHEN } from '../../../core/command-declaration';
import { Role, ROLE_NAMES } from '../../../core/conversation';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import { modelOf, otherModels, workerOf } from '../../../core/models/role-models';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { request } from '../../../hosts/vscode/commands/send';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { onMission } from '../../../hosts/vscode/ui/actions';
import { perform } from '../../../hosts/vscode/ui/messages';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { gapsInNotes } from '../../notes/model/lack';
import { refuseDone, refuseUnlessDeveloping } from '../../steering/model/refusals';

const Reassignment = z.object({ role: Role, model: z.string() }).partial().catch({});

export const SUPERVISION_EDITOR_COMMANDS: EditorCommands = {
  restartFromNotes: { title: 'Restart from Notes', when: WHEN.hasWorkLeft, run: restartFromNotes },
  reassign: { title: 'Reassign to Another Model', when: WHEN.hasWorkLeft, run: reassign },
};

async function restartFromNotes(longhaul: Longhaul): Promise<void> {
  const view = await longhaul.follower.current();
  refuseUnlessDeveloping(view.mission, vscode.l10n.t);
  const lacks = gapsInNotes(view.mission);
  const notes = {
    label: `$(book) ${vscode.l10n.t('Open Notes')}`,
    take: () => perform(onMission(view, { command: COMMAND.openNotes, args: [] })),
  };
  const compact = {
    label: `$(fold) ${vscode.l10n.t('Update the Notes First')}`,
    description: vscode.l10n.t('Development notes what it knows, and is compacted now'),
    take: () => perform(onMission(view, { command: COMMAND.compactContext, args: ['now'] })),
  };
  const restart = {
    label: `$(debug-restart) ${lacks.length > 0 ? vscode.l10n.t('Restart Anyway') : vscode.l10n.t('Restart')}`,
    description: vscode.l10n.t('What is not in the notes is forgotten. The files stay as they are.'),
    take: () => request(longhaul, view, { type: 'recover', rung: 'restart' }, 'answers'),
  };
  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { take?: () => Promise<void> }>(
    [
      ...(lacks.length > 0 ? [compact, restart] : [restart, compact]),
      notes,
      { label: vscode.l10n.t('what the notes lack'), kind: vscode.QuickPickItemKind.Separator },
      ...lacks.map((lack) => ({ ...notes, label: `$(warning) ${plain(lack)}` })),
    ],
    {
      title: vscode.l10n.t('Restart from Notes'),
      placeHolder:
        lacks.length > 0
          ? vscode.l10n.t('A new conversation would not learn everything from the notes')
          : vscode.l10n.t('The notes lack nothing that Longhaul can see'),
    },
  );
  await picked?.take?.();
}

async function reassign(longhaul: Longhaul, argument: unknown): Promise<void> {
  const view = await longhaul.follower.current();
  refuseDone(view.mission, vscode.l10n.t);
  const given = Reassignment.parse(argument);
  const role = given.role ?? (given.model ? 'development' : await chooseRole(view.mission));
  const model = role && (given.model ?? (await chooseModel(longhaul, view.mission, role)));
  if (model) await request(longhaul, view, { type: 'recover', rung: 'reassign', role, model });
}

async function chooseRole(mission: Mission): Promise<Role | undefined> {
  const roles: Role[] = ['development', 'acceptance', 'master'];
  const picked = await vscode.window.showQuickPick(
    roles.map((role) => ({
      label: vscode.l10n.t(ROLE_NAMES[role]),
      description: plain(workerOf(mission, role)),
      role,
    })),
    { title: vscode.l10n.t('Reassign to Another Model'), placeHolder: vscode.l10n.t('Which role?') },
  );
  return picked?.role;
}

async function chooseModel({ models }: Longhaul, mission: Mission, role: Role): Promise<string | undefined> {
  const title = vscode.l10n.t('Reassign {0}', vscode.l10n.t(ROLE_NAMES[role]));
  const { spareModel, model } = models.choice();
  const known = [...new Set([spareModel, ...otherModels(mission, role), model])].flatMap((name) =>
    name && name !== modelOf(mission, role) ? [{ label: plain(displayName(name)), name }] : [],
  );
  const prompt = vscode.l10n.t('It takes over for the rest of the mission, with a full briefing.');
  const other = { label: `$(edit) ${vscode.l10n.t('Another Model…')}`, name: '' };
  const picked =
    known.length > 0 ? await vscode.window.showQuickPick([...known, other], { title, placeHolder: prompt }) : other;
  if (picked !== other) return picked?.name;
  const placeHolder = vscode.l10n.t("A model of the mission's endpoint, as the service spells it");
  return (await vscode.window.showInputBox({ title, prompt, placeHolder, ignoreFocusOut: true }))?.trim();
}
