import { countedRuns } from '../support/counted-runs';

export async function repeatedRuns(goal) {
  console.log('\nThe runs of a mission with three milestones, two questions, a kill and a fix that changes nothing');
  const { runs, endings, installs } = await countedRuns();
  if (endings.at(-1).code !== 0) throw new Error(`The mission did not reach done:\n${endings.at(-1).output}`);
  const counts = [...runs.values()];
  const total = counts.reduce((sum, count) => sum + count);
  console.log(`  ${total} runs of a command or a test file, of which ${total - runs.size} repeat one on the same tree`);
  console.log(`  ${installs} installs, of which each checkout in use needs one`);
  for (const [run, count] of runs) if (count > 1) console.log(`  ${count} times: ${run}`);
  goal(Math.max(...counts) === 1, `runs of one command on one tree: at most ${Math.max(...counts)} (goal: 1)`);
}
