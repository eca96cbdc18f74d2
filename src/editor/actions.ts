/** The ids of the commands. Those that package.json does not list are for rows and buttons only. */
export const COMMAND = {
  setUpModel: 'longhaul.setUpModel',
  startMission: 'longhaul.startMission',
  startMissionFromFile: 'longhaul.startMissionFromFile',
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
  showProgress: 'longhaul.showProgress',
  switchFolder: 'longhaul.switchFolder',
  approve: 'longhaul.approve',
  reject: 'longhaul.reject',
  openPage: 'longhaul.openPage',
  openDetail: 'longhaul.openDetail',
} as const;

/** Something that the owner can do, as a row, a button or an entry of a quick pick. */
export interface Action {
  title: string;
  /** A codicon's name. */
  icon?: string;
  command: string;
  args: unknown[];
}

/** The question that the owner was shown, so that a button left over from it cannot answer a later one. */
export interface Asked {
  mission: string;
  question: number;
}

export const SET_UP_MODEL: Action = { title: 'Set Up Model', icon: 'key', command: COMMAND.setUpModel, args: [] };

export const RESUME: Action = { title: 'Resume', icon: 'debug-continue', command: COMMAND.resumeMission, args: [] };
