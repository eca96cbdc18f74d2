import * as vscode from 'vscode';
import { Role, ROLE_NAMES } from '../../../core/conversation';
import { describeActivity, describeDuration } from '../../../core/figures';
import type { Mission } from '../../../core/mission';
import { reassignedModel, workerOf } from '../../../core/models/role-models';
import { COLOUR, type Look, opensDetail, opensPage, type Row } from '../../../hosts/vscode/views/row';
import { oneLine } from '../../../lib/text';
import type { OpenCommand } from '../../scope/schema/jobs/state';
import { describeRecoveryAction } from '../model/patrol/escalation';
import type { Recovery } from '../schema/patrol/state';

const BUSY: Look = { icon: 'loading~spin', colour: COLOUR.link };

/**
 * Returns the Progress view's row for each role. While the mission is not working, a role is shown only if it needed
 * recovery actions.
 */
export function roleRows(mission: Mission, isWorking: boolean, now: number): Row[] {
  return Role.options
    .map((role) => roleRow(mission, role, isWorking, now))
    .filter(({ children = [] }) => isWorking || (children.length > 0 && !mission.proof));
}

function roleRow(mission: Mission, role: Role, isWorking: boolean, now: number): Row {
  const doing = isWorking ? describeActivity(mission, role, now, vscode.l10n.t) : undefined;
  const since = doing && mission.activity[role]?.since;
  const isWaiting = mission.spent.waits.some((wait) => wait.role === role && wait.until > now);
  const { progressAt } = mission.patrol.watches[role];
  const lasting = since && !isWaiting && minutesSince(since, now);
  const quiet = doing && progressAt && minutesSince(progressAt, now);
  const model = workerOf(mission, role);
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
