import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import { featuresOf, type Mission, openValidation } from '../../../core/mission';
import { type Assertion, type Feature, milestonesOf } from '../../../core/plan';
import { assertionProof, assertionStatus, tally } from '../../../core/status';
import { contextRows } from '../../../features/context/vscode/context-rows';
import type { DraftComment } from '../../../features/review/vscode/draft-comments';
import { findingRows, sliceRows, unsentActions } from '../../../features/review/vscode/slice-rows';
import { fenceRows } from '../../../features/scope/vscode/fence-rows';
import { roleRows } from '../../../features/supervision/vscode/role-rows';
import type { AssertionProof } from '../../../features/validation/schema/state';
import { describeProof } from '../../../features/validation/view/proof-words';
import { plural } from '../../../lib/text';
import { isWorking, type StatusSummary } from '../mission/status-summary';
import type { Action } from '../ui/actions';
import { COLOUR, type Look, opensDetail, opensPage, type Row } from './row';
import { spendingRows } from './spending-rows';

const PENDING: Look = { icon: 'circle-large-outline', colour: COLOUR.faint };
const PASSED: Look = { icon: 'pass-filled', colour: COLOUR.good };
const FAILED: Look = { icon: 'error', colour: COLOUR.bad };
const UNDER_WAY: Look = { icon: 'circle-large-filled', colour: COLOUR.link };
const PARKED: Look = { icon: 'bell-dot', colour: COLOUR.asks };
const SKIPPED: Look = { icon: 'circle-slash', colour: COLOUR.faint };
/** A narrow sidebar cuts off a row's description, so the icon also tells how an assertion was proven. */
const PROVEN: Record<AssertionProof, Look> = {
  'red-green': PASSED,
  kept: { icon: 'pass', colour: COLOUR.good },
  observed: { icon: 'eye', colour: COLOUR.good },
};

/** Returns the Progress view's rows: the owner's actions, the current activity, and then the plan's progress. */
export function progressRows(mission: Mission, summary: StatusSummary, drafts: DraftComment[], now: number): Row[] {
  return [
    ...[...summary.actions, ...unsentActions(mission, drafts)].map(actionRow),
    {
      id: 'mission',
      label: mission.plan.goal.title,
      description: mission.place && vscode.l10n.t('in a worktree'),
      tooltip: `${mission.plan.goal.text.trim()}\n\n${mission.place ? vscode.l10n.t('Mission {0}, in {1}', mission.id, mission.place.root) : vscode.l10n.t('Mission {0}', mission.id)}`,
      look: { icon: 'target' },
      click: opensPage('STATUS.md'),
      children: [
        ...roleRows(mission, isWorking(summary), now),
        ...contextRows(mission),
        ...spendingRows(mission, isWorking(summary), now),
      ],
    },
    ...milestoneRows(mission),
    ...contractRows(mission),
    ...fenceRows(mission),
    ...findingRows(mission),
    ...sliceRows(mission),
  ];
}

function actionRow({ title, icon = 'arrow-right', command, args }: Action): Row {
  return { id: `action ${title}`, label: title, look: { icon, colour: COLOUR.link }, click: { command, args } };
}

function milestoneRows(mission: Mission): Row[] {
  const all = featuresOf(mission);
  return milestonesOf(all).map((milestone) =>
    milestoneRow(
      mission,
      milestone,
      all.filter((feature) => feature.milestone === milestone),
    ),
  );
}

function milestoneRow(mission: Mission, milestone: string, features: Feature[]): Row {
  const count = (...statuses: string[]): number => features.filter(({ status }) => statuses.includes(status)).length;
  const isSealed = mission.validation.sealed.has(milestone);
  const progress = vscode.l10n.t(
    '{0} of {1}',
    count('completed'),
    plural(features.length - count('cancelled'), 'feature', vscode.l10n.t),
  );
  const state = isSealed
    ? vscode.l10n.t('passed')
    : openValidation(mission)?.milestone === milestone
      ? vscode.l10n.t('validating')
      : progress;
  return {
    id: `milestone ${milestone}`,
    isFolded: isSealed,
    label: milestone,
    description: state,
    tooltip: vscode.l10n.t('Milestone {0}: {1}', milestone, state),
    look: { icon: 'milestone', colour: isSealed ? COLOUR.good : undefined },
    children: features.map((feature) => featureRow(mission, feature)),
  };
}

function featureRow(mission: Mission, { id, description, status }: Feature): Row {
  const looks = { pending: PENDING, in_progress: UNDER_WAY, completed: PASSED, cancelled: SKIPPED };
  const isFix = mission.fixes.has(id) && status !== 'completed';
  const parked = mission.patrol.parked.get(id);
  return {
    id: `feature ${id}`,
    label: id,
    description: parked === undefined ? description : vscode.l10n.t('waits for you: {0}', parked),
    tooltip: [`${id}: ${vscode.l10n.t(status.replace('_', ' '))}`, description, parked].filter(Boolean).join('\n\n'),
    look: parked !== undefined ? PARKED : isFix ? { icon: 'tools', colour: COLOUR.asks } : looks[status],
    click: opensDetail({ kind: 'feature', id }),
    context: 'feature',
  };
}

function contractRows(mission: Mission): Row[] {
  const { finished, total } = tally(mission).assertions;
  if (total === 0) return [];
  const isAtGate = openValidation(mission)?.milestone === null;
  return [
    {
      id: 'contract',
      label: vscode.l10n.t('Contract'),
      description: isAtGate
        ? vscode.l10n.t('{0} of {1} passed, at the gate', finished, total)
        : vscode.l10n.t('{0} of {1} passed', finished, total),
      tooltip: vscode.l10n.t('The definition of done. Click an assertion for its evidence.'),
      look: { icon: 'checklist', colour: mission.proof ? COLOUR.good : undefined },
      children: mission.plan.contract.assertions.map((assertion) => assertionRow(mission, assertion)),
    },
  ];
}

function assertionRow(mission: Mission, { id, title, check }: Assertion): Row {
  const status = assertionStatus(mission, id);
  const [kind, proof] = [assertionProof(mission, id), describeProof(mission, id, vscode.l10n.t)];
  const looks: Partial<Record<string, Look>> = { pending: PENDING, passed: PASSED, failed: FAILED };
  return {
    id: `assertion ${id}`,
    label: title,
    description: [kind, id, vscode.l10n.t(status)].filter(Boolean).join(', '),
    tooltip: [`${id}: ${vscode.l10n.t(status)}`, title, proof, check && vscode.l10n.t('Check: {0}', check)]
      .filter(Boolean)
      .join('\n\n'),
    look: kind ? PROVEN[kind] : (looks[status] ?? SKIPPED),
    click: { command: COMMAND.openEvidence, args: [{ id }] },
    context: 'assertion',
  };
}
