import { basename } from 'node:path';
import * as vscode from 'vscode';
import { openOrFiled } from '../../client/filed-mission';
import { filedIds, type MissionView } from '../../client/mission-view';
import { totalUsage } from '../../domain/budget';
import type { Mission } from '../../domain/mission';
import { Options } from '../../domain/options';
import { forMission } from '../actions';
import { answersTo, questionText } from '../answers-to';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../messages';
import { OPEN_REPORT } from '../standing';
import { offeringTheFile } from './file-problems';

export async function resumeMission(longhaul: Longhaul): Promise<void> {
  const { follower } = longhaul;
  await follower.refresh();
  const isIdle = follower.view ? follower.view.mission.proof !== undefined : !follower.damage;
  const filed = (isIdle ? await follower.repositories.list() : []).flatMap((repository) =>
    filedIds(repository).map((id) => ({ label: id, description: basename(repository.root), repository })),
  );
  if (filed.length === 0) return resumeFollowed(longhaul);
  const title = vscode.l10n.t('Rebuild a Mission from Its Files');
  const picked =
    filed.length > 1 || follower.view ? await vscode.window.showQuickPick(filed.reverse(), { title }) : filed[0];
  if (!picked) return;
  const { repository, label: id } = picked;
  await carryOn(longhaul, await offeringTheFile(repository.root, openOrFiled(repository, id)), {});
}

async function resumeFollowed(longhaul: Longhaul): Promise<void> {
  const view = await longhaul.follower.current();
  const { mission } = view;
  if (mission.proof) {
    return showMessage('info', vscode.l10n.t('The mission is done.'), forMission(view, [OPEN_REPORT]));
  }
  if (!mission.halt && mission.question)
    return showMessage('info', questionText(mission), forMission(view, answersTo(mission).slice(0, 3)));
  if (!mission.halt && view.runnerPid !== null)
    return showMessage('info', vscode.l10n.t('The mission is running already.'));
  const options = await raisedBudgets(mission);
  if (options) await carryOn(longhaul, view, options);
}

export async function carryOn({ control }: Longhaul, view: MissionView, options: Partial<Options>): Promise<void> {
  const notices = await vscode.window.withProgress({ location: { viewId: 'longhaul.progress' } }, () =>
    offeringTheFile(view.repository.root, control.resume(view, options)),
  );
  for (const notice of notices) showMessage('info', notice);
}

/** Asks for more of each budget that is spent, or the mission would pause again at once. Undefined when cancelled. */
async function raisedBudgets(mission: Mission): Promise<Partial<Options> | undefined> {
  const { inputTokens, outputTokens, cost = 0 } = totalUsage(mission);
  const budgets = [
    ['maxMinutes', vscode.l10n.t('Raise the Budget of minutes'), mission.spent.milliseconds / 60_000],
    ['maxSteps', vscode.l10n.t('Raise the Budget of steps'), mission.spent.steps],
    ['maxTokens', vscode.l10n.t('Raise the Budget of tokens'), inputTokens + outputTokens],
    ['maxCost', vscode.l10n.t('Raise the Budget of cost'), cost],
  ] as const;
  const raised: Partial<Options> = {};
  for (const [option, title, spent] of budgets) {
    const limit = mission.options[option];
    if (limit === undefined || spent < limit) continue;
    const isEnough = (text: string): boolean =>
      Options.shape[option].safeParse(Number(text)).success && Number(text) > spent;
    const text = await vscode.window.showInputBox({
      title,
      prompt: vscode.l10n.t('The limit of {0} is reached. Give a new one for the whole mission.', limit),
      value: String(Math.ceil(spent * 2)),
      ignoreFocusOut: true,
      validateInput: (value) =>
        isEnough(value) ? undefined : vscode.l10n.t('Give a number above {0}.', Number(spent.toFixed(2))),
    });
    if (text === undefined) return undefined;
    raised[option] = Number(text);
  }
  return raised;
}
