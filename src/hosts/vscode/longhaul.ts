import type * as vscode from 'vscode';
import type { Routers } from '../../addons/router/vscode/routers';
import type { Previews } from '../../features/delivery/vscode/previews';
import type { ProjectPitfalls } from '../../features/pitfalls/vscode/project-pitfalls';
import type { CheckRuns } from '../../features/planning/vscode/check-runs';
import type { PlanReadings } from '../../features/planning/vscode/readings';
import type { DraftComments } from '../../features/review/vscode/draft-comments';
import type { ReviewTabs } from '../../features/review/vscode/review-tabs';
import type { ReviewThreads } from '../../features/review/vscode/threads';
import type { MissionControl } from './mission/control';
import type { Dashboard } from './dashboard/panel';
import type { Drafts } from './ui/drafts';
import type { MissionFollower } from './mission/follower';
import type { MissionList } from './views/mission-list';
import type { ModelStore } from './models/model-store';
import type { Results } from './mission/results';

/** The extension's services, which every editor command receives. */
export interface Longhaul {
  follower: MissionFollower;
  control: MissionControl;
  models: ModelStore;
  missions: MissionList;
  readings: PlanReadings;
  checkRuns: CheckRuns;
  drafts: Drafts;
  dashboard: Dashboard;
  comments: DraftComments;
  threads: ReviewThreads;
  tabs: ReviewTabs;
  previews: Previews;
  results: Results;
  pitfalls: ProjectPitfalls;
  routers: Routers;
  secrets: vscode.SecretStorage;
}
