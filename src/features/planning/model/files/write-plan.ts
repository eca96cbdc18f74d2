import { PLAN_FILES } from '../../../../core/agent-folder';
import { featuresOf, type Mission } from '../../../../core/mission';
import { writeFeatures } from './features';
import { writeGoal } from './goal';

/** Returns the plan's files as the mission would write them now. */
export function planFiles(mission: Mission): [name: string, text: string][] {
  const { goal, contract } = mission.plan;
  const features = featuresOf(mission);
  const files: [name: string, text: string][] = [[PLAN_FILES.goal, writeGoal(goal)]];
  if (contract.text) files.push([PLAN_FILES.contract, contract.text]);
  if (features.length > 0) files.push([PLAN_FILES.features, writeFeatures(features)]);
  return files;
}
