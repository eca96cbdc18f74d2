import type { Mission } from '../../../core/mission';
import { reportPage } from '../../../reports/report/page';

/** Returns a pull request's title and text. The text is REPORT.md without its heading, since the title replaces that. */
export function pullRequestText(mission: Mission): { title: string; body: string } {
  return { title: mission.plan.goal.title, body: reportPage(mission).replace(/^# .*\n+/, '') };
}
