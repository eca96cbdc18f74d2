import * as vscode from 'vscode';
import { messageOf, Refusal } from '../../domain/refusal';
import { COMMAND } from '../actions';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../messages';
import { Overtaken } from '../overtaken';
import { Setback } from '../setback';
import { answerQuestion, approve, approvePlan, reject, sendPlanBack } from './answers';
import { addComment, changeComment } from './comments';
import { editPlan, openDetail, openPage, openPlan, openProjectPitfalls, showContext, showProgress } from './documents';
import { importMission } from './import-mission';
import { removeRule, reviewHarness } from './harness';
import { archiveMission, deleteMission, stopListed, switchFolder, unarchiveMission } from './missions';
import { addPitfall, deletePitfall, editPitfall, sharePitfall } from './pitfalls';
import { promotePitfall } from './promote';
import { amendPlan, openEvidence, runGate, waiveAssertion } from './proof';
import { resumeMission } from './resume-mission';
import { approveSlice, rejectSlice, requestChanges, reviewSlice, reviewWholeSlice } from './review';
import { applyToFolder, cancelPreview, commitSlices, confirmPreview, redo, rewindToHere, undoSlice } from './rewrites';
import { runCheck } from './run-check';
import { chooseRoleModels } from './role-models';
import {
  acceptUndone,
  addToAllowed,
  addToForbidden,
  allowPaths,
  revertStrays,
  settleBreach,
  showStrays,
} from './scope';
import { setUpModel } from './set-up-model';
import { startMission, startMissionFromFile, startMissionInWorktree } from './start-mission';
import { pauseMission, sendMessage, stopMission } from './steering';
import { tryExample } from './try-example';
import { askThreeQuestions, compactContext, consult, reassign, restartFromNotes } from './upkeep';

/** A menu passes whatever it was opened on, so a handler checks its argument. */
type Handler = (longhaul: Longhaul, argument: unknown, selection: unknown) => Promise<void> | void;

const HANDLERS: Record<keyof typeof COMMAND, Handler> = {
  setUpModel,
  tryExample,
  chooseRoleModels,
  startMission,
  startMissionFromFile,
  importMission,
  resumeMission,
  pauseMission,
  stopMission,
  sendMessage,
  answerQuestion,
  openPlan,
  editPlan,
  approvePlan,
  sendPlanBack,
  openReport: (longhaul) => openPage(longhaul, 'REPORT.md'),
  openProjectPitfalls,
  openDashboard: ({ dashboard }) => dashboard.open(),
  showProgress,
  switchFolder,
  archiveMission,
  unarchiveMission,
  deleteMission,
  stopListed,
  runCheck,
  approve,
  reject,
  openPage,
  openDetail,
  startMissionInWorktree,
  reviewSlice,
  reviewWholeSlice,
  approveSlice,
  requestChanges,
  rejectSlice,
  addComment,
  editComment: changeComment('edit'),
  saveComment: changeComment('save'),
  cancelComment: changeComment('cancel'),
  deleteComment: changeComment('delete'),
  undoSlice,
  rewindToHere,
  redo,
  applyToFolder,
  confirmPreview,
  cancelPreview,
  commitSlices,
  addToAllowed,
  addToForbidden,
  allowPaths,
  showStrays,
  revertStrays,
  acceptUndone,
  settleBreach,
  openEvidence,
  waiveAssertion,
  amendPlan,
  runGate,
  compactContext,
  askThreeQuestions,
  restartFromNotes,
  openNotes: (longhaul) => openPage(longhaul, 'NOTES.md'),
  showContext,
  askAdvisor: consult('advisor'),
  callCommittee: consult('committee'),
  reassign,
  addPitfall,
  editPitfall,
  deletePitfall,
  promotePitfall,
  sharePitfall,
  removeRule,
  reviewHarness,
};

/** Whatever a handler throws becomes one message. */
export function registerCommands(longhaul: Longhaul): vscode.Disposable {
  const names = Object.keys(COMMAND) as (keyof typeof COMMAND)[];
  return vscode.Disposable.from(
    ...names.map((name) =>
      vscode.commands.registerCommand(COMMAND[name], async (argument: unknown, selection: unknown) => {
        try {
          await HANDLERS[name](longhaul, argument, selection);
        } catch (error) {
          showFailure(error);
        }
      }),
    ),
  );
}

export function showFailure(error: unknown): void {
  if (error instanceof Overtaken) return showMessage('info', error.message, error.actions);
  if (error instanceof Refusal)
    return showMessage('error', error.message, error instanceof Setback ? error.actions : []);
  console.error(error);
  showMessage('error', vscode.l10n.t('Longhaul met an error: {0}', messageOf(error)));
}
