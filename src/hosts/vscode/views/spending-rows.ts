import * as vscode from 'vscode';
import { describeDuration, describeForecast, describeSpending, spendingParts } from '../../../core/figures';
import type { Mission } from '../../../core/mission';
import { secondsAtWork } from '../../../core/spending/budget';
import { forecastOf } from '../../../core/spending/forecast';
import { plural } from '../../../lib/text';
import { opensPage, type Row } from './row';

/** Returns the Progress view's rows for what the mission has spent and, if there is one, the forecast. */
export function spendingRows(mission: Mission, isWorking: boolean, now: number): Row[] {
  return [spendingRow(mission, secondsAtWork(mission, isWorking, now)), ...forecastRows(mission)];
}

function spendingRow(mission: Mission, seconds: number): Row {
  const { steps } = mission.spent;
  const { maxMinutes, maxSteps } = mission.options;
  return {
    id: 'spent',
    label: vscode.l10n.t('Spent {0}', describeDuration(seconds, vscode.l10n.t)),
    description: spendingParts(mission, vscode.l10n.t).join(', '),
    tooltip: [
      vscode.l10n.t('Spent {0}', describeSpending(mission, vscode.l10n.t, seconds)),
      vscode.l10n.t(
        '{0} and {1} are left of the budget',
        describeDuration(Math.max(0, maxMinutes * 60 - seconds), vscode.l10n.t),
        plural(Math.max(0, maxSteps - steps), 'step', vscode.l10n.t),
      ),
    ].join('\n\n'),
    look: { icon: 'dashboard' },
    click: opensPage('STATUS.md'),
  };
}

function forecastRows(mission: Mission): Row[] {
  const forecast = forecastOf(mission);
  if (!forecast) return [];
  const description = describeForecast(forecast, vscode.l10n.t);
  const tooltip = [
    vscode.l10n.t('Forecast: {0}', description),
    vscode.l10n.t('It is a rule of thumb from the slices so far, and foresees no fixes.'),
  ].join('\n\n');
  const look = { icon: 'graph-line' };
  return [
    { id: 'forecast', label: vscode.l10n.t('Forecast'), description, tooltip, look, click: opensPage('STATUS.md') },
  ];
}
