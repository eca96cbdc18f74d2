import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import type { MissionView } from '../../client/mission-view';

/** Something that the owner can do, as a row, a button or an entry of a quick pick. */
export interface Action {
  title: string;
  /** A codicon's name. */
  icon?: string;
  command: string;
  args: unknown[];
  /** The command accepts the owner's text as `text` in its first argument, so the dashboard offers a box for it. */
  takesText?: boolean;
}

export type Invocation = Pick<Action, 'command' | 'args'>;

/** Identifies the question that the owner was shown, so that a stale button cannot answer a later one. */
export interface Asked {
  mission: string;
  question: number;
}

/**
 * Ties actions to a mission. Most commands act on the mission that the window shows, which can change while a
 * notification or quick pick is open. A tied action switches back to its own mission before it runs.
 */
export function forMission(view: MissionView, actions: Action[]): Action[] {
  return actions.map((action) => ({ ...action, ...onMission(view, action) }));
}

/** Like `forMission`, for one command. */
export function onMission({ repository, store }: MissionView, { command, args }: Invocation): Invocation {
  return { command: COMMAND.actOnMission, args: [{ root: repository.root, mission: store.id, command, args }] };
}

export const SET_UP_MODEL: Action = {
  title: vscode.l10n.t('Set Up Model'),
  icon: 'key',
  command: COMMAND.setUpModel,
  args: [],
};

export const RESUME: Action = {
  title: vscode.l10n.t('Resume'),
  icon: 'debug-continue',
  command: COMMAND.resumeMission,
  args: [],
};

export const PAUSE: Action = {
  title: vscode.l10n.t('Pause'),
  icon: 'debug-pause',
  command: COMMAND.pauseMission,
  args: [],
};

export const GIVE_ADVICE: Action = {
  title: vscode.l10n.t('Give Advice…'),
  icon: 'comment',
  command: COMMAND.sendMessage,
  args: [],
};

export const REDO: Action = { title: vscode.l10n.t('Redo…'), icon: 'redo', command: COMMAND.redo, args: [] };

export const SWITCH: Action = { title: vscode.l10n.t('Switch to It'), command: COMMAND.switchToBranch, args: [] };

export const CREATE_PULL_REQUEST: Action = {
  title: vscode.l10n.t('Create Pull Request…'),
  icon: 'git-pull-request',
  command: COMMAND.createPullRequest,
  args: [],
};

export const COMMIT: Action = {
  title: vscode.l10n.t('Commit to a Branch…'),
  icon: 'git-commit',
  command: COMMAND.commitSlices,
  args: [],
};
