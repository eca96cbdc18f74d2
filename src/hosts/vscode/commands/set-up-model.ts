import * as vscode from 'vscode';
import { updateRouterModels } from '../../../addons/router/vscode/router-models';
import { Role, ROLE_NAMES } from '../../../core/conversation';
import { COMMAND } from '../../../core/editor-command-ids';
import { EDITOR } from '../../../core/models/providers';
import { hasEnded } from '../../../core/status';
import type { Longhaul } from '../longhaul';
import { agentChoices, type AgentRow, confirmAgent, describeChosenAgent } from '../models/choose-agent';
import { chooseModel, type Chosen } from '../models/choose-model';
import { mainLocation } from '../models/model-choice';
import { hostOf } from '../models/providers';
import { type Action, forMission, RESUME } from '../ui/actions';
import { showMessage } from '../ui/messages';
import { BACK } from '../ui/steps';
import { pickRoleModels } from './role-models';

export async function setUpModel(longhaul: Longhaul): Promise<void> {
  const { models } = longhaul;
  const choice = models.choice();
  const location = mainLocation(choice, process.env);
  const roles = { label: `$(organization) ${vscode.l10n.t('Models for Each Role…')}`, value: 'roles' as const };
  const chosen = await chooseModel<'roles' | AgentRow>(longhaul, {
    title: vscode.l10n.t('Set Up Model'),
    current: choice.agent ? undefined : location && { ...location, model: choice.model ?? process.env.LONGHAUL_MODEL },
    others: [...(location || choice.agent ? [roles] : []), ...agentChoices(choice.agent)],
  });
  if (chosen === 'roles') return (await pickRoleModels(longhaul, true)) === BACK ? setUpModel(longhaul) : undefined;
  if (chosen === undefined || chosen === BACK) return;
  const picked =
    typeof chosen === 'string' ? await confirmAgent(longhaul, vscode.l10n.t('Set Up Model'), chosen) : chosen;
  if (picked === BACK) return setUpModel(longhaul);
  if (!picked) return;
  await models.save(undefined, 'agent' in picked ? { agent: picked.agent } : { ...picked.choice, agent: undefined });
  const apart = Role.options
    .filter((role) => choice.models?.[role]?.model ?? choice.models?.[role]?.agent)
    .map((role) => vscode.l10n.t(ROLE_NAMES[role]));
  const kept = apart.length > 0 ? [vscode.l10n.t('The model that you chose for {0} stays.', apart.join(', '))] : [];
  const routers = (await updateRouterModels(longhaul)) ? [vscode.l10n.t('The running router has changed over.')] : [];
  confirmChoice(
    longhaul,
    ['agent' in picked ? describeChosenAgent(picked) : describeChosen(picked), ...kept, ...routers].join(' '),
  );
}

function describeChosen({ choice, passedTest, window }: Chosen): string {
  return [
    choice.provider === EDITOR
      ? vscode.l10n.t('Longhaul will use {0} through this editor, and waits while no window is open.', choice.model)
      : vscode.l10n.t('Longhaul will use {0} at {1}.', choice.model, hostOf(choice)),
    passedTest ? vscode.l10n.t('It made a tool call.') : vscode.l10n.t('It has not passed the test.'),
    ...(window ? [vscode.l10n.t('Its window is {0} tokens.', window.toLocaleString())] : []),
  ].join(' ');
}

/** Confirms the choice, with buttons to start or resume the mission that was waiting for a model. */
function confirmChoice({ follower: { view } }: Longhaul, done: string): void {
  if (view?.runnerPid)
    return showMessage(
      'info',
      `${done} ${vscode.l10n.t('The running mission changes over when it is paused and resumed.')}`,
    );
  const start: Action = { title: vscode.l10n.t('Start Mission'), command: COMMAND.startMission, args: [] };
  const canResume = view && !hasEnded(view.mission);
  showMessage('info', done, canResume ? [...forMission(view, [RESUME]), start] : [start]);
}
