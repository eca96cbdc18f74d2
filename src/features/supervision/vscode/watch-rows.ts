import * as vscode from 'vscode';
import { Role, ROLE_NAMES } from '../../../core/conversation';
import {
  describeActivity,
  describeDuration,
  describeForecast,
  describeSpending,
  spendingParts,
} from '../../../core/figures';
import type { Mission } from '../../../core/mission';
import { modelOf, outsideAgent, reassignedModel } from '../../../core/models/role-models';
import { secondsAtWork } from '../../../core/spending/budget';
import { forecastOf } from '../../../core/spending/forecast';
import { COLOUR, type Look, opensDetail, opensPage, type Row } from '../../../hosts/vscode/views/row';
import { oneLine, plural } from '../../../lib/text';
import { contextRows } from '../../context/vscode/context-rows';
import type { OpenCommand } from '../../scope/schema/jobs/state';
import { describeRecoveryAction } from '../model/patrol/escalation';
import type { Recovery } from '../schema/patrol/state';

const BUSY: Look = { icon: 'loading~spin', colour: COLOUR.link };

/**
 * Returns the Progress view's rows for the roles, the context, spending and the forecast. While the mission is not
 * working, a role is shown only if it needed recovery actions.
 */
export function watchRows(mission: Mission, isWorking: boolean, now: number): Row[] {
  const roles = Role.options.map((role) => roleRow(mission, role, isWorking, now));
  return [
    ...roles.filter(({ children = [] }) => isWorking || (children.length > 0 && !mission.proof)),
    ...contextRows(mission),
    spendingRow(mission, secondsAtWork(mission, isWorking, now)),
    ...forecastRows(mission),
  ];
}

function roleRow(mission: Mission, role: Role, isWorking: boolean, now: number): Row {
  const doing = isWorking ? describeActivity(mission, role, now, vscode.l10n.t) : undefined;
  const since = doing && mission.activity[role]?.since;
  const isWaiting = mission.spent.waits.some((wait) => wait.role === role && wait.until > now);
  const { progressAt } = mission.patrol.watches[role];
  const lasting = since && !isWaiting && minutesSince(since, now);
  const quiet = doing && progressAt && minutesSince(progressAt, now);
  const model = (role === 'development' && outsideAgent(mission)?.name) || (modelOf(mission, role) ?? '');
  const facts = [
    since && vscode.l10n.t('Since {0}', new Date(since).toLocaleTimeString()),
    progressAt
      ? vscode.l10n.t('Last progress at {0}', new Date(progressAt).toLocaleTimeString())
      : doing && vscode.l10n.t('No progress on this task yet'),
    reassignedModel(mission, role)
      ? vscode.l10n.t('Model: {0}, reassigned', model)
      : vscode.l10n.t('Model: {0}', model),
  ];
  const progress: Row = {
    id: `progress ${role}`,
    label: vscode.l10n.t('Last progress {0} ago', quiet ?? ''),
    tooltip: vscode.l10n.t('Progress is a new state of the files, a check that turned green, or a new fact.'),
    look: { icon: 'history' },
    click: opensPage('STATUS.md'),
  };
  return {
    id: `role ${role}`,
    label: vscode.l10n.t(ROLE_NAMES[role]),
    description: doing ? `${lasting ? `${lasting}: ` : ''}${doing}` : vscode.l10n.t('idle'),
    // A hover closes when its row changes, so the tooltip has no elapsed time in it.
    tooltip: [doing && mission.activity[role]?.text, facts.filter(Boolean).join('\n')].filter(Boolean).join('\n\n'),
    look: !doing ? { icon: 'dash', colour: COLOUR.faint } : isWaiting ? { icon: 'watch', colour: COLOUR.asks } : BUSY,
    click: opensPage('STATUS.md'),
    children: [
      ...(quiet ? [progress] : []),
      ...[...mission.jobs.openCommands.values()]
        .filter(({ by, job }) => isWorking && job && by === role)
        .map((job) => jobRow(job, now)),
      ...mission.patrol.recoveries
        .filter((each) => each.role === role)
        .map((each) => recoveryRow(mission, each, isWorking)),
    ],
  };
}

/** Returns undefined within the first minute, since most steps are over by then. */
function minutesSince(at: string, now: number): string | undefined {
  const minutes = Math.floor((now - Date.parse(at)) / 60_000);
  return minutes < 1
    ? undefined
    : minutes === 1
      ? vscode.l10n.t('{0} min', 1)
      : describeDuration(minutes * 60, vscode.l10n.t);
}

function jobRow({ id, at, command, job }: OpenCommand, now: number): Row {
  const what =
    job === 'children'
      ? vscode.l10n.t('It has left processes that still run.')
      : vscode.l10n.t('It runs in the background.');
  const text = [vscode.l10n.t('Job {0}, since {1}', id, new Date(at).toLocaleTimeString()), `$ ${command}`, what].join(
    '\n\n',
  );
  return {
    id: `job ${id}`,
    label: command,
    description: [vscode.l10n.t('job {0}', id), minutesSince(at, now)].filter(Boolean).join(', '),
    tooltip: text,
    look: { icon: 'terminal', colour: COLOUR.link },
    click: opensDetail({ kind: 'text', id: vscode.l10n.t('Job {0}', id), text }),
  };
}

function recoveryRow(mission: Mission, recovery: Recovery, isWorking: boolean): Row {
  const { seq, stall, advice } = recovery;
  const isOwners = stall.kind === 'owner';
  const label = isOwners
    ? vscode.l10n.t('You called for {0}', describeRecoveryAction(recovery, vscode.l10n.t))
    : vscode.l10n.t('Tried {0}', describeRecoveryAction(recovery, vscode.l10n.t));
  const text = [label, vscode.l10n.t('Why: {0}', stall.reason), advice].filter(Boolean).join('\n\n');
  const look = isOwners ? { icon: 'account' } : { icon: 'pulse', colour: COLOUR.asks };
  return {
    id: `rung ${seq}`,
    label: recovery.rung === 'blocker' ? vscode.l10n.t('Gave up') : label,
    description: oneLine(advice || stall.reason),
    tooltip: text,
    look: isWorking && mission.patrol.recovering === recovery ? BUSY : look,
    click: opensDetail({ kind: 'text', id: advice ? vscode.l10n.t('Advice') : vscode.l10n.t('Recovery'), text }),
  };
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
