import type * as vscode from 'vscode';
import type { MissionControl } from './control';
import type { Dashboard } from './dashboard/panel';
import type { Drafts } from './drafts';
import type { MissionFollower } from './follower';
import type { MissionList } from './mission-list';
import type { ModelStore } from './model-store';
import type { PlanReadings } from './plan/readings';
import type { Trials } from './plan/trials';
import type { Previews } from './previews';
import type { ProjectPitfalls } from './project-pitfalls';
import type { Results } from './results';
import type { DraftComments } from './review/draft-comments';
import type { ReviewTabs } from './review/review-tabs';
import type { ReviewThreads } from './review/threads';
import type { Routers } from './router/routers';

/** What a command works with. */
export interface Longhaul {
  follower: MissionFollower;
  control: MissionControl;
  models: ModelStore;
  missions: MissionList;
  readings: PlanReadings;
  trials: Trials;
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
