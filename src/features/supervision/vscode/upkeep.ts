import * as vscode from 'vscode';
import * as z from 'zod';
import type { OwnerCommand } from '../../../app/commands';
import { Role, ROLE_NAMES } from '../../../core/conversation';
import { COMMAND } from '../../../core/editor-command-ids';
import { type Mission, openSlice } from '../../../core/mission';
import { modelOf, otherModels } from '../../../core/models/role-models';
import type { MissionView } from '../../../hosts/client/mission-view';
import { forMission, onMission, RESUME } from '../../../hosts/vscode/actions';
import { withText } from '../../../hosts/vscode/commands/ask-text';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { perform, showMessage } from '../../../hosts/vscode/messages';
import { plain } from '../../../hosts/vscode/plain-text';
import type { Awaited } from '../../../hosts/vscode/results';
import { UserError } from '../../../lib/user-error';
import { notesLack } from '../../notes/model/lack';

const When = z.enum(['now', 'boundary']).optional().catch(undefined);
const Reassignment = z.object({ role: Role, model: z.string() }).partial().catch({});

export async function compactContext(longhaul: Longhaul, argument: unknown): Promise<void> {
  const view = await unfinished(longhaul);
  const when = When.parse(argument) ?? (await whenToCompact(view.mission));
  if (when) await ask(longhaul, view, { type: 'compact', now: when === 'now' }, 'compaction');
}

export async function askThreeQuestions(longhaul: Longhaul): Promise<void> {
  await ask(longhaul, await unfinished(longhaul), { type: 'ask_questions' }, 'answers');
}

export async function restartFromNotes(longhaul: Longhaul): Promise<void> {
  const view = await begun(longhaul);
  const lacks = notesLack(view.mission);
  const notes = {
    label: `$(book) ${vscode.l10n.t('Open Notes')}`,
    take: () => perform(onMission(view, { command: COMMAND.openNotes, args: [] })),
  };
  const compact = {
    label: `$(fold) ${vscode.l10n.t('Have It Noted First')}`,
    description: vscode.l10n.t('Development notes what it knows, and is compacted now'),
    take: () => perform(onMission(view, { command: COMMAND.compactContext, args: ['now'] })),
  };
  const restart = {
    label: `$(debug-restart) ${lacks.length > 0 ? vscode.l10n.t('Restart All the Same') : vscode.l10n.t('Restart')}`,
    description: vscode.l10n.t('What is not in the notes is forgotten. The files stay as they are.'),
    take: () => ask(longhaul, view, { type: 'recover', rung: 'restart' }, 'answers'),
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

export function consult(action: 'advisor' | 'committee') {
  return async (longhaul: Longhaul, given: unknown): Promise<void> => {
    const view = await begun(longhaul);
    const request = {
      draft: `advice ${view.mission.id}`,
      title: action === 'advisor' ? vscode.l10n.t('Ask an Advisor') : vscode.l10n.t('Call a Committee'),
      prompt:
        action === 'advisor'
          ? vscode.l10n.t('One second opinion, for Development and for you.')
          : vscode.l10n.t('Three independent analyses, merged, for Development and for you.'),
      placeHolder: vscode.l10n.t('Your question, or nothing for advice on the present work'),
      fallback: '',
    };
    await withText(longhaul.drafts, request, typeof given === 'string' ? given : undefined, (text) =>
      ask(longhaul, view, { type: 'recover', rung: action, text }, 'advice'),
    );
  };
}

export async function reassign(longhaul: Longhaul, argument: unknown): Promise<void> {
  const view = await unfinished(longhaul);
  const given = Reassignment.parse(argument);
  const role = given.role ?? (given.model ? 'development' : await chooseRole(view.mission));
  const model = role && (given.model ?? (await chooseModel(longhaul, view.mission, role)));
  if (model) await ask(longhaul, view, { type: 'recover', rung: 'reassign', role, model });
}

/** Says what will happen, and has the owner told what came of it. */
async function ask(
  { control, results }: Longhaul,
  view: MissionView,
  command: OwnerCommand,
  awaited?: Awaited,
): Promise<void> {
  const { text } = await results.after(awaited, () => control.send(view, command));
  if (view.mission.halt || view.runnerPid === null) {
    const canResume = !view.mission.question || view.mission.halt;
    showMessage(
      'info',
      vscode.l10n.t('{0} For that the mission has to go on.', text),
      canResume ? forMission(view, [RESUME]) : [],
    );
  } else if (!awaited || results.isPending(awaited)) showMessage('info', text);
}

async function unfinished({ follower }: Longhaul): Promise<MissionView> {
  const view = await follower.current();
  if (view.mission.proof) throw new UserError(vscode.l10n.t('The mission is done already.'));
  return view;
}

/** So that the owner is not asked for a choice that would be refused. */
async function begun(longhaul: Longhaul): Promise<MissionView> {
  const view = await unfinished(longhaul);
  if (view.mission.stage !== 'approved')
    throw new UserError(vscode.l10n.t('The plan is not approved yet, so Development has not begun.'));
  return view;
}

async function whenToCompact(mission: Mission): Promise<z.infer<typeof When>> {
  const slice = openSlice(mission);
  if (!slice) return 'boundary';
  const picked = await vscode.window.showQuickPick(
    [
      {
        label: vscode.l10n.t('When This Slice Has Ended'),
        description: vscode.l10n.t('Nothing in progress is lost'),
        when: 'boundary' as const,
      },
      {
        label: vscode.l10n.t('Now'),
        description: vscode.l10n.t('Details of the work in progress may be lost'),
        when: 'now' as const,
      },
    ],
    {
      title: vscode.l10n.t('Compact Context'),
      placeHolder: plain(vscode.l10n.t('Development is in the middle of {0}', slice.feature)),
    },
  );
  return picked?.when;
}

async function chooseRole(mission: Mission): Promise<Role | undefined> {
  const roles: Role[] = ['development', 'acceptance', 'master'];
  const picked = await vscode.window.showQuickPick(
    roles.map((role) => ({
      label: vscode.l10n.t(ROLE_NAMES[role]),
      description: plain(modelOf(mission, role) ?? ''),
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
    name && name !== modelOf(mission, role) ? [{ label: plain(name), name }] : [],
  );
  const prompt = vscode.l10n.t('It takes over for the rest of the mission, with a full briefing.');
  const other = { label: `$(edit) ${vscode.l10n.t('Another Model…')}`, name: '' };
  const picked =
    known.length > 0 ? await vscode.window.showQuickPick([...known, other], { title, placeHolder: prompt }) : other;
  if (picked !== other) return picked?.name;
  const placeHolder = vscode.l10n.t("A model of the mission's endpoint, as the service spells it");
  return (await vscode.window.showInputBox({ title, prompt, placeHolder, ignoreFocusOut: true }))?.trim();
}
