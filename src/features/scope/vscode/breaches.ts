import * as vscode from 'vscode';
import { ROLE_NAMES } from '../../../core/conversation';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Violation } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { hasEnded } from '../../../core/status';
import type { Action } from '../../../hosts/vscode/ui/actions';
import type { Detail } from '../../../hosts/vscode/documents/detail';
import { openOutOfScopePaths, pathAccessIn } from '../model/fence/policy';

/** An unresolved violation of the scope at one path, with what the owner can do about it. */
export interface Breach {
  kind: 'out-of-scope' | 'refused' | 'undone';
  path: string;
  message: string;
  /** The stored patch of a refused or reverted change. */
  patch?: Detail;
  /** The first action only shows the change. */
  actions: [Action, ...Action[]];
}

/** The argument of a breach's commands. */
export interface BreachArgument {
  mission: string;
  paths: string[];
  evidence?: string;
}

const MAX_PER_KIND = 200;

/** Whether agents may still change files, so that the fence is worth showing. */
export function isFenced(mission: Mission): boolean {
  return !hasEnded(mission);
}

/** Lists the out-of-scope changes that are still on disk, then each path's latest refused and undone attempts. */
export function breachesOf(mission: Mission): Breach[] {
  if (mission.fence.violations.length === 0) return [];
  const accessOf = pathAccessIn(mission);
  const attempts = new Map<string, Violation>();
  for (const violation of mission.fence.violations) {
    const { path, outcome } = violation;
    if (outcome === 'refused' || outcome === 'undone') attempts.set(`${outcome} ${path}`, violation);
  }
  const isOpen = ({ path, evidence = '' }: Violation): boolean =>
    accessOf(path) !== 'allowed' || mission.fence.reverted.has(evidence);
  return [
    ...openOutOfScopePaths(mission)
      .slice(0, MAX_PER_KIND)
      .map((path) => outOfScopeBreach(mission, path, accessOf(path) === 'forbidden')),
    ...[...attempts.values()]
      .filter(isOpen)
      .slice(-MAX_PER_KIND)
      .map((violation) => attemptBreach(mission, violation)),
  ];
}

export function allowAction(mission: string, path: string): Action {
  const args: BreachArgument[] = [{ mission, paths: [path] }];
  return { title: vscode.l10n.t('Allow This Path'), icon: 'unlock', command: COMMAND.allowPaths, args };
}

function outOfScopeBreach({ id }: Mission, path: string, isForbidden: boolean): Breach {
  const args: BreachArgument[] = [{ mission: id, paths: [path] }];

  return {
    kind: 'out-of-scope',
    path,
    message: isForbidden
      ? vscode.l10n.t('A forbidden file was changed. Revert it or allow the path, or the mission cannot finish.')
      : vscode.l10n.t(
          "Changed outside the mission's scope. Revert it or allow the path, or the mission cannot finish.",
        ),
    actions: [
      { title: vscode.l10n.t('Show the Change'), command: COMMAND.showStrays, args },
      { title: vscode.l10n.t('Revert This File'), command: COMMAND.revertStrays, args },
      allowAction(id, path),
    ],
  };
}

function attemptBreach(mission: Mission, violation: Violation): Breach {
  const { path, standing, by, outcome, evidence = '' } = violation;
  const who = by === 'runner' ? vscode.l10n.t("One of the project's commands") : vscode.l10n.t(ROLE_NAMES[by]);
  const patch: Detail = { kind: 'patch', id: violation.patch ?? evidence, text: path };
  const reverted = outcome === 'undone' ? mission.fence.reverted.get(evidence) : undefined;
  const others = (reverted?.paths.length ?? 1) - 1;
  const accept: Action = {
    title:
      others > 0
        ? vscode.l10n.t('Accept the Undone Change of {0} Files', others + 1)
        : vscode.l10n.t('Accept the Undone Change'),
    command: COMMAND.acceptUndone,
    args: [{ mission: mission.id, paths: [path], evidence } satisfies BreachArgument],
  };
  const fixes = [...(reverted ? [accept] : []), ...(mission.proof ? [] : [allowAction(mission.id, path)])];
  return {
    kind: outcome === 'undone' ? 'undone' : 'refused',
    path,
    message: outcome === 'undone' ? describeUndone(who, violation) : describeRefused(who, violation),
    patch,
    actions: [
      { title: vscode.l10n.t('Show the Blocked Attempt'), command: COMMAND.openDetail, args: [patch] },
      ...(standing === 'reserved' ? [] : fixes),
    ],
  };
}

function describeUndone(who: string, { path, standing }: Violation): string {
  return {
    outside: vscode.l10n.t('{0} changed {1}, which is outside the scope. The change was undone.', who, path),
    forbidden: vscode.l10n.t('{0} changed {1}, which is forbidden. The change was undone.', who, path),
    reserved: vscode.l10n.t('{0} changed {1}, which belongs to git or to Longhaul. The change was undone.', who, path),
  }[standing];
}

function describeRefused(who: string, { path, standing }: Violation): string {
  return {
    outside: vscode.l10n.t('{0} tried to change {1}, which is outside the scope. It was refused.', who, path),
    forbidden: vscode.l10n.t('{0} tried to change {1}, which is forbidden. It was refused.', who, path),
    reserved: vscode.l10n.t('{0} tried to change {1}, which belongs to git or to Longhaul. It was refused.', who, path),
  }[standing];
}
