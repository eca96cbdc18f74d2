import * as vscode from 'vscode';
import { agentBehind } from '../../../addons/acp/schema/agents';
import { updateRouterModels } from '../../../addons/router/vscode/router-models';
import { Effort, Role, ROLE_NAMES } from '../../../core/conversation';
import { EDITOR } from '../../../core/models/providers';
import { type ModelSettings, routerModel, servedModel } from '../../../core/models/settings';
import type { Longhaul } from '../longhaul';
import { agentChoices, type AgentRow, confirmAgent } from '../models/choose-agent';
import { chooseModel } from '../models/choose-model';
import { mainLocation, type ModelSlot } from '../models/model-choice';
import { hostOf } from '../models/providers';
import { showMessage } from '../ui/messages';
import { plain } from '../ui/plain-text';
import { type Answer, BACK, type Choice, pick, separator } from '../ui/steps';

/** A row of the quick pick. An effort row without a slot applies to every role. */
type Row = { label: string } & ({ part: 'model'; slot: ModelSlot } | { part: 'effort'; slot?: Role });

const NO_MODEL = { model: undefined, agent: undefined, provider: undefined, baseUrl: undefined, wire: undefined };

export async function chooseRoleModels(longhaul: Longhaul): Promise<void> {
  await pickRoleModels(longhaul, false);
}

/** Lists each role's model and effort for the owner to change, and returns to the list after each change. */
export async function pickRoleModels(longhaul: Longhaul, canGoBack: boolean): Promise<typeof BACK | undefined> {
  const { models, follower } = longhaul;
  let hasChanged = false;
  for (let row: Answer<Row>; ;) {
    const last = row as Row | undefined;
    row = await pick({
      title: vscode.l10n.t('Models for Each Role'),
      placeholder: vscode.l10n.t('Choose what to change. Each change is saved at once.'),
      choices: rowsOf(await models.settings(), longhaul).map((each) => ({
        ...each,
        isCurrent: each.label === last?.label,
      })),
      canGoBack,
    });
    const end = typeof row === 'object' ? await change(longhaul, row) : row;
    if (end === 'saved') {
      hasChanged = true;
      await updateRouterModels(longhaul);
    }
    if (typeof row === 'object' && end !== undefined) continue;
    if (follower.view?.runnerPid && hasChanged)
      showMessage('info', vscode.l10n.t('The running mission changes over when it is paused and resumed.'));
    return end === BACK ? BACK : undefined;
  }
}

function rowsOf(settings: ModelSettings, { models }: Longhaul): Choice<Row>[] {
  const choice = models.choice();
  const modelRow = (label: string, slot: ModelSlot, name: string | undefined): Choice<Row> => {
    const agent = agentBehind(name);
    if (agent) return { label, description: plain(agent.name), value: { label, part: 'model', slot } };
    const served = name === undefined ? undefined : servedModel(settings, name);
    const host = served && hostOf(served.provider === EDITOR ? {} : served);
    const description = served ? plain(`${served.model}, ${host}`) : vscode.l10n.t('none');
    return { label, description, value: { label, part: 'model', slot } };
  };
  const effortRow = (label: string, slot: Role | undefined, effort: Effort | undefined): Choice<Row> => ({
    label,
    description: effort ?? vscode.l10n.t("the model's own"),
    value: { label, part: 'effort', slot },
  });
  const fallback = vscode.l10n.t('Fallback for every role');
  return [
    ...Role.options.flatMap((role) => [
      separator(''),
      modelRow(vscode.l10n.t("{0}'s model", vscode.l10n.t(ROLE_NAMES[role])), role, settings.models[role]),
      effortRow(vscode.l10n.t("{0}'s effort", vscode.l10n.t(ROLE_NAMES[role])), role, settings.efforts?.[role]),
      modelRow(
        vscode.l10n.t("{0}'s fallback", vscode.l10n.t(ROLE_NAMES[role])),
        `${role}Fallback`,
        settings.fallbacks?.[role],
      ),
    ]),
    separator(''),
    effortRow(vscode.l10n.t('Effort for every role'), undefined, choice.effort),
    {
      ...modelRow(fallback, 'fallback', undefined),
      description: plain(choice.models?.fallback?.model ?? vscode.l10n.t('none')),
    },
    modelRow(vscode.l10n.t('Spare for second opinions'), 'spare', settings.spare),
    modelRow(vscode.l10n.t("Router's model"), 'router', routerModel(settings)),
  ];
}

async function change(longhaul: Longhaul, row: Row): Promise<Answer<'saved'>> {
  const { models } = longhaul;
  const choice = models.choice();
  const own = row.slot ? choice.models?.[row.slot] : choice;
  const clear = { label: `$(discard) ${vscode.l10n.t('Clear This Choice')}`, value: 'clear' as const };
  if (row.part === 'effort') {
    const effort = await pick<Effort | 'clear'>({
      title: row.label,
      placeholder: vscode.l10n.t('How much should the model think? One that refuses the level keeps its own.'),
      choices: [
        ...(own?.effort ? [clear] : []),
        ...Effort.options.map((value) => ({ label: value, value, isCurrent: value === own?.effort })),
      ],
    });
    if (typeof effort !== 'string') return effort;
    await models.save(row.slot, { effort: effort === 'clear' ? undefined : effort });
    return 'saved';
  }
  const location = (own?.provider ?? own?.baseUrl) ? own : mainLocation(choice, process.env);
  const chosen = await chooseModel<'clear' | AgentRow>(longhaul, {
    title: row.label,
    current: location && { ...location, model: own?.model },
    others: [
      ...((own?.model ?? own?.agent ?? (row.slot === 'spare' && choice.spareModel)) ? [clear] : []),
      ...(Role.safeParse(row.slot).success ? agentChoices(own?.agent) : []),
    ],
    canGoBack: true,
  });
  if (chosen === undefined || chosen === BACK) return chosen;
  if (typeof chosen === 'string' && chosen !== 'clear') {
    const picked = await confirmAgent(longhaul, row.label, chosen);
    if (typeof picked !== 'object') return picked;
    await models.save(row.slot, { ...NO_MODEL, agent: picked.agent });
  } else await models.save(row.slot, chosen === 'clear' ? NO_MODEL : { ...chosen.choice, agent: undefined });
  return 'saved';
}
