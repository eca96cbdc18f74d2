import { arrivalFacts, branchFacts } from '../addons/threads/view/branch-facts';
import { statusOf } from '../app/status';
import { openReview } from '../core/calibration';
import { Role, ROLE_NAMES } from '../core/conversation';
import { describeFailure } from '../core/evidence';
import { describeProgress, describeSpending, describeUsage } from '../core/figures';
import { openDoubts, openFindings } from '../core/findings';
import { activeSlices, type Mission } from '../core/mission';
import { outsideAgent } from '../core/models/role-models';
import { notesOf } from '../features/notes/schema/state';
import { describeViolation } from '../features/scope/view';
import { assertionTable, caughtFailures, checkTable, findingItem } from '../features/validation/view/acceptance-page';
import { someOf } from '../lib/text';
import { code, inline, list, page, section, table } from '../lib/write-markdown';
import { caveatsOf } from './caveats';

/** Renders REPORT.md, which can serve as the text of a pull request. */
export function reportPage(mission: Mission): string {
  const { status, reason } = statusOf(mission);
  const {
    proof,
    validation: { history: validations },
    fence: { violations },
  } = mission;
  const last = proof ?? validations.findLast(({ end }) => end);
  const verdict = proof
    ? `**Done.** The gate passed on the final tree, ${code(proof.snapshot.slice(0, 12))}.`
    : `**Not done: ${status}.** ${inline(reason ?? '')}`.trim();
  const commands = (last?.trials ?? []).filter(({ trial }) => trial.kind === 'command');
  return page(
    inline(mission.plan.goal.title),
    `${verdict} ${describeProgress(mission)}.`,
    openReview(mission) && '**The owner has not reviewed the first slice yet.**',
    section(
      'Open doubts',
      openDoubts(mission).length > 0 && 'The last review did not show these with a command, so they did not block.',
      list(openDoubts(mission).map(findingItem)),
    ),
    section('Worth knowing', list(caveatsOf(mission).map((caveat) => inline(caveat)))),
    section('Still failing', list((last?.end?.failures ?? []).map((failure) => inline(describeFailure(failure))))),
    section('Assertions', assertionTable(mission)),
    section('Origin and branch', list(branchFacts(mission).map((fact) => inline(fact)))),
    section('Outside events', list(arrivalFacts(mission).map((fact) => inline(fact)))),
    section('Waived by the owner', list([...mission.validation.waivers].map(([id, why]) => inline(`${id}: ${why}`)))),
    section(
      'Accepted by the owner',
      list([...mission.validation.accepted.values()].map((failure) => inline(describeFailure(failure)))),
    ),
    section(
      'Existing tests that changed, as the plan allows',
      list((last?.guards?.testChanges ?? []).slice(0, 100).map((each) => inline(describeFailure(each)))),
    ),
    section('The opening survey', list(sweeps(mission))),
    section("The project's commands", checkTable(commands)),
    section('Caught by validation, and sent back', list([...caughtFailures(mission), ...fixedFindings(mission)])),
    section(
      "Master's doubts when it planned",
      list((mission.planning.survey?.doubts ?? []).map((doubt) => inline(doubt))),
    ),
    section('Changes', changeList(mission)),
    section('Changed while the gate ran, so not part of the proof', list((proof?.end?.changedSince ?? []).map(code))),
    section('At the fence', list([...new Set(violations.map((each) => inline(describeViolation(each))))])),
    section(
      'Not in the snapshots, so beyond undo',
      list(mission.fence.skipped.map(({ path, why }) => `${code(path)}: ${inline(why)}`)),
    ),
    section(
      'Decisions',
      list(
        [...mission.instructions, ...notesOf(mission, 'decision').filter(({ relay }) => !relay)].map(({ text }) =>
          inline(text),
        ),
      ),
    ),
    section(
      'Backlog, outside the contract',
      list(
        openFindings(mission)
          .filter(({ weight }) => weight === 'backlog')
          .map(findingItem),
      ),
    ),
    section('Left to do, as the agents noted', list(notesOf(mission, 'todo').map(({ text }) => inline(text)))),
    section('Time and cost', `${describeSpending(mission)}.`, usageTable(mission)),
  );
}

function fixedFindings({ review: { findings } }: Mission): string[] {
  const closed = findings.filter(
    ({ by, state, answer }) => by === 'inspection' && state === 'closed' && answer !== undefined,
  );
  return closed.map(findingItem);
}

function sweeps({ proof, planning: { survey } }: Mission): string[] {
  const isClean = proof && !proof.guards?.objections.some(({ kind }) => kind === 'survey');
  return (survey?.sweeps ?? []).map(
    ({ pattern, path, count }) =>
      `${code(pattern)} in ${code(path || '.')}: ${count} at the start${isClean ? ', 0 at the end' : ''}`,
  );
}

function changeList(mission: Mission): string {
  const changes = mission.proof?.end?.changes ?? activeSlices(mission).flatMap(({ handoff }) => handoff.changes);
  const firstOfEach = new Map(changes.toReversed().map(({ path, kind }) => [path, kind]));
  const lines = [...firstOfEach].sort().map(([path, kind]) => `- ${code(path)} ${kind}`);
  return someOf(lines, 300, '\n');
}

function usageTable(mission: Mission): string {
  const { spent, runner } = mission;
  const worker = (role: Role): string =>
    (role === 'development' && outsideAgent(mission)?.name) || (runner?.models[role] ?? '');
  const rows = Role.options
    .filter((role) => spent.byRole[role].inputTokens > 0)
    .map((role) => [ROLE_NAMES[role], inline(worker(role)), describeUsage(spent.byRole[role])]);
  return table(['Role', 'Model', 'Usage'], rows);
}
