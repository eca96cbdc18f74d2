import type { MissionControl } from './control';
import type { Drafts } from './drafts';
import type { MissionFollower } from './follower';
import type { ModelStore } from './model-store';

/** What a command works with. */
export interface Longhaul {
  follower: MissionFollower;
  control: MissionControl;
  models: ModelStore;
  drafts: Drafts;
}
