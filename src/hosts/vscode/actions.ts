import * as vscode from 'vscode';
import type { MissionView } from '../client/mission-view';

/** The ids of the commands. Those that package.json does not list are for rows and buttons only. */
export const COMMAND = {
  setUpModel: 'longhaul.setUpModel',
  tryExample: 'longhaul.tryExample',
  chooseRoleModels: 'longhaul.chooseRoleModels',
  startMission: 'longhaul.startMission',
  startMissionFromFile: 'longhaul.startMissionFromFile',
  importMission: 'longhaul.importMission',
  resumeMission: 'longhaul.resumeMission',
  pauseMission: 'longhaul.pauseMission',
  stopMission: 'longhaul.stopMission',
  sendMessage: 'longhaul.sendMessage',
  answerQuestion: 'longhaul.answerQuestion',
  openPlan: 'longhaul.openPlan',
  editPlan: 'longhaul.editPlan',
  approvePlan: 'longhaul.approvePlan',
  sendPlanBack: 'longhaul.sendPlanBack',
  openReport: 'longhaul.openReport',
  openProjectPitfalls: 'longhaul.openProjectPitfalls',
  openDashboard: 'longhaul.openDashboard',
  showProgress: 'longhaul.showProgress',
  switchFolder: 'longhaul.switchFolder',
  actOnMission: 'longhaul.actOnMission',
  archiveMission: 'longhaul.archiveMission',
  unarchiveMission: 'longhaul.unarchiveMission',
  deleteMission: 'longhaul.deleteMission',
  stopListed: 'longhaul.stopListed',
  runCheck: 'longhaul.runCheck',
  approve: 'longhaul.approve',
  reject: 'longhaul.reject',
  openPage: 'longhaul.openPage',
  openDetail: 'longhaul.openDetail',
  startMissionInWorktree: 'longhaul.startMissionInWorktree',
  reviewSlice: 'longhaul.reviewSlice',
  reviewWholeSlice: 'longhaul.reviewWholeSlice',
  approveSlice: 'longhaul.approveSlice',
  requestChanges: 'longhaul.requestChanges',
  rejectSlice: 'longhaul.rejectSlice',
  addComment: 'longhaul.addComment',
  editComment: 'longhaul.editComment',
  saveComment: 'longhaul.saveComment',
  cancelComment: 'longhaul.cancelComment',
  deleteComment: 'longhaul.deleteComment',
  undoSlice: 'longhaul.undoSlice',
  rewindToHere: 'longhaul.rewindToHere',
  redo: 'longhaul.redo',
  restoreBackup: 'longhaul.restoreBackup',
  applyToFolder: 'longhaul.applyToFolder',
  confirmPreview: 'longhaul.confirmPreview',
  cancelPreview: 'longhaul.cancelPreview',
  commitSlices: 'longhaul.commitSlices',
  addToAllowed: 'longhaul.addToAllowed',
  addToForbidden: 'longhaul.addToForbidden',
  allowPaths: 'longhaul.allowPaths',
  showStrays: 'longhaul.showStrays',
  revertStrays: 'longhaul.revertStrays',
  acceptUndone: 'longhaul.acceptUndone',
  settleBreach: 'longhaul.settleBreach',
  openEvidence: 'longhaul.openEvidence',
  waiveAssertion: 'longhaul.waiveAssertion',
  amendPlan: 'longhaul.amendPlan',
  runGate: 'longhaul.runGate',
  compactContext: 'longhaul.compactContext',
  askThreeQuestions: 'longhaul.askThreeQuestions',
  restartFromNotes: 'longhaul.restartFromNotes',
  openNotes: 'longhaul.openNotes',
  showContext: 'longhaul.showContext',
  askAdvisor: 'longhaul.askAdvisor',
  callCommittee: 'longhaul.callCommittee',
  reassign: 'longhaul.reassign',
  addPitfall: 'longhaul.addPitfall',
  editPitfall: 'longhaul.editPitfall',
  deletePitfall: 'longhaul.deletePitfall',
  promotePitfall: 'longhaul.promotePitfall',
  sharePitfall: 'longhaul.sharePitfall',
  removeRule: 'longhaul.removeRule',
  reviewHarness: 'longhaul.reviewHarness',
} as const;

/** Something that the owner can do, as a row, a button or an entry of a quick pick. */
export interface Action {
  title: string;
  /** A codicon's name. */
  icon?: string;
  command: string;
  args: unknown[];
}

export type Invocation = Pick<Action, 'command' | 'args'>;

/** The question that the owner was shown, so that a button left over from it cannot answer a later one. */
export interface Asked {
  mission: string;
  question: number;
}

/**
 * Most commands act on the mission that the window shows. A notification or a quick pick can stay open while the window
 * turns to another, so its actions go through this: each then shows its own mission again before it runs.
 */
export function forMission(view: MissionView, actions: Action[]): Action[] {
  return actions.map((action) => ({ ...action, ...onMission(view, action) }));
}

/** As `forMission`, for one command. */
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

export const COMMIT: Action = {
  title: vscode.l10n.t('Commit to a Branch…'),
  icon: 'git-commit',
  command: COMMAND.commitSlices,
  args: [],
};
