import * as vscode from 'vscode';
import { messageOf, Refusal } from '../../domain/refusal';
import { COMMAND } from '../actions';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../messages';
import { Setback } from '../setback';
import { answerQuestion, approve, approvePlan, reject, sendPlanBack } from './answers';
import { editPlan, openDetail, openPage, openPlan, openProjectPitfalls, showProgress } from './documents';
import { resumeMission } from './resume-mission';
import { setUpModel } from './set-up-model';
import { startMission, startMissionFromFile } from './start-mission';
import { pauseMission, sendMessage, stopMission } from './steering';
import { switchFolder } from './switch-folder';

/** A menu passes whatever it was opened on, so a handler checks its argument. */
type Handler = (longhaul: Longhaul, argument: unknown) => Promise<void>;

const HANDLERS: Record<keyof typeof COMMAND, Handler> = {
  setUpModel,
  startMission,
  startMissionFromFile,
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
  showProgress,
  switchFolder,
  approve,
  reject,
  openPage,
  openDetail,
};

/** Whatever a handler throws becomes one message. */
export function registerCommands(longhaul: Longhaul): vscode.Disposable {
  const names = Object.keys(COMMAND) as (keyof typeof COMMAND)[];
  return vscode.Disposable.from(
    ...names.map((name) =>
      vscode.commands.registerCommand(COMMAND[name], (argument: unknown) =>
        HANDLERS[name](longhaul, argument).catch(showFailure),
      ),
    ),
  );
}

function showFailure(error: unknown): void {
  if (error instanceof Refusal)
    return showMessage('error', error.message, error instanceof Setback ? error.actions : []);
  console.error(error);
  showMessage('error', `Longhaul met an error: ${messageOf(error)}`);
}
