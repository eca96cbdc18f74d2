import { ROUTER_EDITOR_COMMANDS } from '../../../addons/router/vscode/router-commands';
import { WHEN } from '../../../core/command-declaration';
import { CONTEXT_EDITOR_COMMANDS } from '../../../features/context/vscode/commands';
import { DELIVERY_EDITOR_COMMANDS } from '../../../features/delivery/vscode/commands';
import { NOTES_EDITOR_COMMANDS } from '../../../features/notes/vscode';
import { PITFALLS_EDITOR_COMMANDS } from '../../../features/pitfalls/vscode/commands';
import { PLANNING_EDITOR_COMMANDS } from '../../../features/planning/vscode/commands';
import { PROOF_EDITOR_COMMANDS } from '../../../features/proof/vscode';
import { REVIEW_EDITOR_COMMANDS } from '../../../features/review/vscode/commands';
import { SCOPE_EDITOR_COMMANDS } from '../../../features/scope/vscode/commands';
import { STEERING_EDITOR_COMMANDS } from '../../../features/steering/vscode';
import { SUPERVISION_EDITOR_COMMANDS } from '../../../features/supervision/vscode/commands';
import { VALIDATION_EDITOR_COMMANDS } from '../../../features/validation/vscode/commands';
import { answerQuestion, approve, reject } from './answers';
import { DECLARED_COMMANDS } from './declared-commands';
import { openDetail, openPage, openReport, showProgress } from './documents';
import type { EditorCommand, EditorCommands } from './editor-command';
import { actOnMission, archiveMission, deleteMission, stopListed, switchFolder, unarchiveMission } from './missions';
import { resumeMission } from './resume-mission';
import { chooseRoleModels } from './role-models';
import { setUpModel } from './set-up-model';
import { startFollowUp } from './start-follow-up';
import { startMission, startMissionFromFile, startMissionFromPlan, startMissionInWorktree } from './start-mission';
import { tryExample } from './try-example';

/** The commands that involve several features, or none. */
const HOST_EDITOR_COMMANDS: EditorCommands = {
  startMission: { title: 'Start Mission', icon: 'add', run: startMission },
  startMissionInWorktree: { title: 'Start Mission in a Worktree', run: startMissionInWorktree },
  startFollowUp: { title: 'Start a Follow-up', when: 'longhaul.state == done', run: startFollowUp },
  startMissionFromFile: { title: 'Start Longhaul Mission from This File', when: WHEN.never, run: startMissionFromFile },
  startMissionFromPlan: { title: "Start Mission from Another Tool's Plan", run: startMissionFromPlan },
  tryExample: { title: 'Try the Example Mission', run: tryExample },
  resumeMission: { title: 'Resume Mission', icon: 'debug-continue', run: resumeMission },
  answerQuestion: { title: 'Answer Question', when: 'longhaul.question', run: answerQuestion },
  openReport: { title: 'Open Report', when: WHEN.hasMission, run: openReport },
  openDashboard: { title: 'Open Dashboard', icon: 'dashboard', run: ({ dashboard }) => dashboard.open() },
  showProgress: { title: 'Show Progress', run: showProgress },
  switchFolder: { title: 'Switch Mission', run: switchFolder },
  archiveMission: { title: 'Archive Mission', icon: 'archive', run: archiveMission },
  unarchiveMission: { title: 'Bring Mission Back from the Archive', icon: 'discard', run: unarchiveMission },
  deleteMission: { title: 'Delete Mission', icon: 'trash', run: deleteMission },
  setUpModel: { title: 'Set Up Model', run: setUpModel },
  chooseRoleModels: { title: 'Choose Models for Each Role', run: chooseRoleModels },
  approve: { run: approve },
  reject: { run: reject },
  openPage: { run: openPage },
  openDetail: { run: openDetail },
  actOnMission: { run: actOnMission },
  stopListed: { run: stopListed },
};

const TABLES = [
  HOST_EDITOR_COMMANDS,
  STEERING_EDITOR_COMMANDS,
  SCOPE_EDITOR_COMMANDS,
  PLANNING_EDITOR_COMMANDS,
  PROOF_EDITOR_COMMANDS,
  VALIDATION_EDITOR_COMMANDS,
  NOTES_EDITOR_COMMANDS,
  CONTEXT_EDITOR_COMMANDS,
  SUPERVISION_EDITOR_COMMANDS,
  PITFALLS_EDITOR_COMMANDS,
  DELIVERY_EDITOR_COMMANDS,
  REVIEW_EDITOR_COMMANDS,
  ROUTER_EDITOR_COMMANDS,
];

/** Every editor command, with its id. `npm run manifest` writes package.json from this list. */
export const EDITOR_COMMANDS: [string, EditorCommand][] = [
  ...TABLES.flatMap((table) => Object.entries(table)),
  ...DECLARED_COMMANDS,
];
