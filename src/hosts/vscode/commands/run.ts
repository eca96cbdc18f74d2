import { ROUTER_HANDLERS } from '../../../addons/router/vscode/router-commands';
import { COMMAND } from '../../../core/editor-command-ids';
import {
  applyToFolder,
  cancelPreview,
  commitSlices,
  confirmPreview,
  redo,
  restoreBackup,
  rewindToHere,
  undoSlice,
} from '../../../features/delivery/vscode/rewrites';
import { removeRule, reviewHarness } from '../../../features/pitfalls/vscode/harness';
import { addPitfall, deletePitfall, editPitfall, sharePitfall } from '../../../features/pitfalls/vscode/pitfalls';
import { promotePitfall } from '../../../features/pitfalls/vscode/promote';
import { approvePlan, sendPlanBack } from '../../../features/planning/vscode/answers';
import { importMission } from '../../../features/planning/vscode/import-mission';
import {
  approveSlice,
  rejectSlice,
  requestChanges,
  reviewSlice,
  reviewWholeSlice,
} from '../../../features/review/vscode/commands';
import { addComment, changeComment } from '../../../features/review/vscode/comments';
import {
  acceptUndone,
  addToAllowed,
  addToForbidden,
  allowPaths,
  revertStrays,
  settleBreach,
  showStrays,
} from '../../../features/scope/vscode/commands';
import { pauseMission, sendMessage, stopMission } from '../../../features/steering/vscode/commands';
import {
  askThreeQuestions,
  compactContext,
  consult,
  reassign,
  restartFromNotes,
} from '../../../features/supervision/vscode/upkeep';
import { amendPlan, openEvidence, runGate, waiveAssertion } from '../../../features/validation/vscode/commands';
import { runCheck } from '../../../features/validation/vscode/run-check';
import type { Longhaul } from '../longhaul';
import { showFailure } from '../messages';
import { answerQuestion, approve, reject } from './answers';
import {
  editPlan,
  openDetail,
  openPage,
  openPlan,
  openProjectPitfalls,
  openReport,
  showContext,
  showProgress,
} from './documents';
import { actOnMission, archiveMission, deleteMission, stopListed, switchFolder, unarchiveMission } from './missions';
import { resumeMission } from './resume-mission';
import { chooseRoleModels } from './role-models';
import { setUpModel } from './set-up-model';
import { startMission, startMissionFromFile, startMissionInWorktree } from './start-mission';
import { tryExample } from './try-example';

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
  openReport,
  openProjectPitfalls,
  openDashboard: ({ dashboard }) => dashboard.open(),
  showProgress,
  switchFolder,
  actOnMission,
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
  restoreBackup,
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
  ...ROUTER_HANDLERS,
};

const BY_ID = new Map(byId(COMMAND, HANDLERS));

/** Whatever a handler throws becomes one message. */
export async function runCommand(longhaul: Longhaul, id: string, argument: unknown, selection: unknown): Promise<void> {
  try {
    await longhaul.follower.staying(() => BY_ID.get(id)?.(longhaul, argument, selection));
  } catch (error) {
    showFailure(error);
  }
}

function byId<Name extends string>(ids: Record<Name, string>, handlers: Record<Name, Handler>): [string, Handler][] {
  return (Object.keys(ids) as Name[]).map((name) => [ids[name], handlers[name]]);
}
