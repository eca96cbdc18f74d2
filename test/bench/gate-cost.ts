// Prints what the proof cost in finished missions. The arguments are their journal.jsonl files.
import { readFileSync } from 'node:fs';

const MAX_SUITE_RUNS = 3;

function costOf(file) {
  const events = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));
  const { commands } = events.findLast(({ type }) => type === 'plan_approved').plan.project;
  const runs = events.flatMap(({ evidence }) => (evidence?.experiment ? evidence : []));
  const suite = events
    .find(({ type }) => type === 'baseline_recorded')
    .trials.find(({ trial }) => trial.subject === 'test');
  const ranAs = runs.find(({ id }) => id === suite?.evidence)?.command;
  const changes = events.findLast(({ type }) => type === 'validation_finished')?.changes ?? [];
  // The time from asking for a tree to the first command on it. A switch that installs has its result first.
  const switches = events.flatMap((event, at) => {
    const next = event.type === 'experiment_started' && events.slice(at).find(({ type }) => type === 'command_started');
    return next && next.command !== commands.install && next.command !== 'install'
      ? Date.parse(next.at) - Date.parse(event.at)
      : [];
  });
  return {
    file,
    suiteRuns: runs.filter(({ command, experiment }) => command === ranAs && experiment !== 'baseline').length,
    reinstalls: runs.filter(({ command, experiment }) => command === commands.install && experiment !== 'baseline')
      .length,
    changes: changes.map(({ path }) => path),
    switches,
  };
}

const costs = process.argv.slice(2).map(costOf);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const runs = costs.map(({ suiteRuns }) => suiteRuns);
console.log(`${costs.length} missions`);
console.log(`Runs of the suite after the baseline: ${median(runs)} at the median, ${Math.max(...runs)} at most`);
console.log(`A warm checkout is ready in ${median(costs.flatMap(({ switches }) => switches))} ms at the median`);
for (const { file, suiteRuns, reinstalls, changes } of costs) {
  if (suiteRuns > MAX_SUITE_RUNS) console.log(`${file}: ${suiteRuns} runs of the suite`);
  if (reinstalls > 0) console.log(`${file}: ${reinstalls} more installs, with changes to ${changes.join(', ')}`);
}
