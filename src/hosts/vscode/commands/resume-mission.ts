import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Mission } from '../../../core/mission';
import type { Options } from '../../../core/options';
import { costCapOf, totalUsage } from '../../../core/spending/budget';
import { type Budget, BUDGETS, raisedLimit, readLimit } from '../../../core/spending/limits';
import { filesOnlyIds } from '../../../platform/store/layout';
import { openOrPreview } from '../../client/files-only-mission';
import type { MissionView } from '../../client/mission-view';
import type { Longhaul } from '../longhaul';
import { answersTo, questionText } from '../mission/question-actions';
import { OPEN_REPORT } from '../mission/status-summary';
import { budgetLabels } from '../start/budget-step';
import { forMission } from '../ui/actions';
import { showMessage } from '../ui/messages';
import { withOpenFileButton } from './file-problems';
import { showLaunch } from './launch-progress';

export async function resumeMission(longhaul: Longhaul): Promise<void> {
  const { follower } = longhaul;
  await follower.refresh();
  const isIdle = follower.view ? follower.view.mission.proof !== undefined : !follower.damage;
  const filesOnly = (isIdle ? await follower.repositories.list() : []).flatMap((repository) =>
    filesOnlyIds(repository).map((id) => ({ label: id, description: basename(repository.root), repository })),
  );
  if (filesOnly.length === 0) return resumeFollowed(longhaul);
  const title = vscode.l10n.t('Rebuild a Mission from Its Files');
  const picked =
    filesOnly.length > 1 || follower.view
      ? await vscode.window.showQuickPick(filesOnly.reverse(), { title })
      : filesOnly[0];
  if (!picked) return;
  const { repository, label: id } = picked;
  await resumeWithProgress(longhaul, await withOpenFileButton(repository.root, openOrPreview(repository, id)), {});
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
  if (options) await resumeWithProgress(longhaul, view, options);
}

export async function resumeWithProgress(
  { control }: Longhaul,
  view: MissionView,
  options: Partial<Options>,
): Promise<void> {
  await showLaunch(view.repository.root, control.resume(view, options));
}

/** Asks for a new limit for each spent budget, or the mission would pause again. Returns undefined if cancelled. */
async function raisedBudgets(mission: Mission): Promise<Partial<Options> | undefined> {
  const { inputTokens, outputTokens, cost = 0 } = totalUsage(mission);
  const used: Record<Budget, number> = {
    maxMinutes: mission.spent.milliseconds / 60_000,
    maxSteps: mission.spent.steps,
    maxTokens: inputTokens + outputTokens,
    maxCost: cost,
  };
  const raised: Partial<Options> = {};
  for (const budget of BUDGETS) {
    const [limit, spent] = [budget === 'maxCost' ? costCapOf(mission) : mission.options[budget], used[budget]];
    if (limit === undefined || spent < limit) continue;
    const { name, hint } = budgetLabels(budget);
    const text = await vscode.window.showInputBox({
      title: vscode.l10n.t('Raise the Budget: {0}', name),
      prompt: vscode.l10n.t(
        'The limit of {0} is reached. Give a new one for the whole mission.',
        limit.toLocaleString(vscode.env.language, { maximumFractionDigits: 6 }),
      ),
      value: String(raisedLimit(spent)),
      ignoreFocusOut: true,
      validateInput(typed) {
        const wanted = readLimit(budget, typed);
        if (wanted === undefined) return hint;
        const least = Number.isInteger(spent) ? spent : Number(spent.toPrecision(3));
        return wanted > spent ? undefined : vscode.l10n.t('Give a number above {0}.', least);
      },
    });
    if (text === undefined) return undefined;
    raised[budget] = readLimit(budget, text);
  }
  return raised;
}
