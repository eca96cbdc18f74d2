import { spawnSync } from 'node:child_process';
import { warmCheckout } from './checkout';
import { commandsByFeatures, commandsByFiles, commandsByMissions, firstRequest } from './commands';
import { LARGE_WINDOW, LATE, longMission, SMALL_WINDOW } from './long-mission';
import { measureMachines } from './machines';
import { besideDevelopment } from './overlap';
import { repeatedRuns } from './repeated-runs';
import { benchRouter } from './router';
import { besideBareClient, manyFiles, manySteps } from './speed';

const figure = (number) => number.toLocaleString('en-US');

async function run(title, setting) {
  const result = await longMission(setting);
  if (result.code !== 0) throw new Error(`${title} did not reach done:\n${result.output.slice(-2000)}`);
  const { slices, requests, compactions, inputTokens, largest } = result;
  console.log(`\n${title}\n  ${slices} slices, ${figure(requests)} requests, ${compactions} compactions`);
  console.log(`  ${figure(inputTokens)} input tokens, at most ${figure(largest)} in one request`);
  return result;
}

function goal(isMet, text) {
  console.log(`  ${isMet ? 'met' : 'MISSED'}: ${text}`);
  if (!isMet) process.exitCode = 1;
}

async function context() {
  console.log('Context over long missions. The model is scripted, and counts four bytes as a token.');
  const small = await run('A window of 32,000 tokens', SMALL_WINDOW);
  const repeated = small.repeatedBytes / small.bytes;
  goal(small.refused === 0, `${small.refused} requests over the window`);
  goal(
    small.breaks === small.compactions,
    `${small.breaks} of Development's requests did not extend the one before, one for each compaction`,
  );
  goal(repeated >= 0.85, `${(repeated * 100).toFixed(1)}% of input bytes repeat an earlier prefix (goal: 85%)`);

  const early = await run('A window of 200,000 tokens', LARGE_WINDOW);
  const late = await run('The same, compacted only when nearly full', { ...LARGE_WINDOW, flags: LATE });
  const ratio = early.inputTokens / late.inputTokens;
  goal(ratio <= 0.6, `compacting between slices takes ${ratio.toFixed(2)} of the input (goal: 0.6)`);
}

function editor() {
  const { status } = spawnSync('npm run bench:editor', { shell: true, stdio: 'inherit' });
  goal(status === 0, "the editor's goals");
}

const PARTS = {
  client: besideBareClient,
  steps: manySteps,
  files: manyFiles,
  'first-request': firstRequest,
  'by-files': commandsByFiles,
  'by-features': commandsByFeatures,
  'by-missions': commandsByMissions,
  checkout: warmCheckout,
  runs: repeatedRuns,
  context,
  overlap: besideDevelopment,
  router: benchRouter,
  machines: measureMachines,
  editor,
};

/**
 * With no argument it runs every part. The router's part takes the name of one of its own. `first-request` and
 * `by-files` take the path of a repository, and time a clone of it.
 */
async function main() {
  const [name, detail] = process.argv.slice(2);
  if (name && !Object.hasOwn(PARTS, name)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
  for (const part of name ? [PARTS[name]] : Object.values(PARTS)) await part(goal, detail);
}

void main();
