import { mcpTerms } from '../addons/mcp/view';
import { AGENT_FOLDER, PLAN_FILES } from '../core/agent-folder';
import { allChecks, projectChecks } from '../core/checks';
import { describeDuration } from '../core/figures';
import type { Mission } from '../core/mission';
import { milestonesOf, type Plan } from '../core/plan';
import { confinementLines } from '../core/withheld-text';
import { costCapOf, dollars } from '../core/spending/budget';
import { costTerms } from '../core/spending/estimate';
import { notifies } from '../features/hooks/schema/hook';
import { hookLabel } from '../features/hooks/view';
import { termsOf } from '../features/planning/model/files/terms';
import { followUpTerms } from '../features/planning/model/follow-up';
import { hostTerms, scopeList } from '../features/scope/view';
import { isGuard } from '../features/validation/model/checks';
import { protectionLines, rehearsalWarnings, untestedWarnings } from '../features/validation/view/rehearsal';
import { oneLine, plural, someOf } from '../lib/text';
import { code, inline, inlineList, list, page, quoted, section, table } from '../lib/write-markdown';

const HOW_TO_EDIT =
  `To change it, edit [${PLAN_FILES.goal}](${PLAN_FILES.goal}) (with the scope), ` +
  `[${PLAN_FILES.contract}](${PLAN_FILES.contract}), [${PLAN_FILES.features}](${PLAN_FILES.features}) or ` +
  `[${AGENT_FOLDER.services}](../../services.yaml). Approval takes those files as they then stand.`;

/** Renders PLAN.md, which the owner reads before approving. */
export function planPage(mission: Mission): string {
  const {
    plan,
    stage,
    planning: { survey, summary },
  } = mission;
  return page(
    `Plan: ${inline(plan.goal.title)}`,
    ...(stage === 'approved' ? [] : untestedWarnings(mission).map((warning) => `**${inline(warning)}**`)),
    stage === 'approved'
      ? 'This plan is approved, and pinned: an edit to its files is offered as an amendment, and counts only once you take it.'
      : HOW_TO_EDIT,
    summary && quoted(summary),
    stage !== 'drafting' &&
      stage !== 'given' &&
      section(
        'What will protect the work',
        inlineList(protectionLines(mission)),
        ...rehearsalWarnings(mission).map((warning) => inline(warning)),
      ),
    section(
      'Survey',
      survey && quoted(survey.summary),
      table(
        ['Where', 'What is there'],
        (survey?.rows ?? []).map(({ path, finding }) => [code(path), inline(finding)]),
      ),
    ),
    section('Doubts', inlineList(survey?.doubts ?? [])),
    section('Scope', scopeList(mission)),
    section(
      'Contract',
      table(
        ['Assertion', 'Claim', 'Decided by'],
        plan.contract.assertions.map((assertion) => [
          inline(assertion.id),
          inline(assertion.title),
          `${assertion.check ? code(assertion.check) : 'Acceptance, with evidence'}${!mission.notes.rebuilt && isGuard(mission, assertion) ? ' (passes already: a guard, which proves no new work)' : ''}`,
        ]),
      ),
    ),
    section('The gate also', inlineList(gateTerms(mission))),
    section('Features', featureTable(plan)),
    section('Commands that it will run', commandList(mission)),
    section('What commands can reach', inlineList(hostTerms(mission))),
    section('MCP servers', inlineList(mcpTerms(mission))),
    stage === 'proposed' && section('Cost', costTerms(mission).join(' ')),
    section('Limits', limits(mission)),
  );
}

function featureTable({ features }: Plan): string {
  const rows = milestonesOf(features).flatMap((milestone) =>
    features
      .filter((feature) => feature.milestone === milestone && feature.status !== 'cancelled')
      .map(({ id, description, dependsOn, fulfills }) => [
        inline(milestone),
        inline(id),
        inline(`${description}${dependsOn.length > 0 ? ` (after ${dependsOn.join(', ')})` : ''}`),
        inline(fulfills.join(', ')),
      ]),
  );
  return table(['Milestone', 'Feature', 'Work', 'Fulfils'], rows);
}

function commandList(mission: Mission): string {
  const { plan, runner, options, place } = mission;
  const checks = plan.contract.assertions.filter(({ check }) => check).length;
  const where = runner?.sandbox
    ? `${options.hooks.some(notifies) ? 'The rest' : 'All of them'} run in a sandbox (${runner.sandbox}).`
    : `**There is no sandbox: all of them run with your rights.** ${options.askCommands ? "You are asked before an agent's command outside the safe list." : "When you approve, you can choose to be asked before an agent's command outside the safe list."}`;
  const { install } = plan.project.commands;
  const commands = list([
    ...(install ? [`install, in the clean checkout${place ? ' and the new worktree' : ''}: ${code(install)}`] : []),
    ...projectChecks(plan.project).map(
      ({ subject, command }) => `${subject}, at the start, each milestone and the gate: ${code(command)}`,
    ),
    ...plan.project.services.map(({ name, start }) => `The service ${inline(name)}, while it is tried: ${code(start)}`),
    ...(checks > 0
      ? [`The contract's ${plural(checks, 'check')}, at the start, handoffs, milestones and the gate`]
      : []),
    ...options.hooks.map((hook) => `${hookLabel(hook)}: ${code(hook.run)}`),
    'Whatever Development and Acceptance choose to run while they work',
  ]);
  return `${commands}\n\n${expectedTime(mission)}\n\n${[where, ...confinementLines(mission).map((line) => inline(line))].join('\n\n')}`;
}

function limits(mission: Mission): string {
  const { maxMinutes, maxSteps, maxTokens, maxFixRounds } = mission.options;
  const maxCost = costCapOf(mission);
  const budgets = [plural(maxMinutes, 'minute'), plural(maxSteps, 'step'), plural(maxTokens, 'token')];
  if (maxCost !== undefined) budgets.push(`a cost of ${dollars(maxCost)}`);
  return `It pauses at the first of: ${budgets.join(', ')}. A milestone gets up to ${plural(maxFixRounds, 'fix round')}.`;
}

/** Lists what the gate requires besides the contract, and what the plan exempts. The text is not escaped. */
export function gateTerms(mission: Mission): string[] {
  const { plan } = mission;
  const { survey } = mission.planning;
  const { testsMayChange, testPaths, mocks } = termsOf(plan);
  return [
    ...followUpTerms(mission),
    `Needs the existing tests to pass as they are written now${testsMayChange.length > 0 ? `, except for ${testsMayChange.join(', ')}` : ''}`,
    `Counts as tests: files with the usual names of tests, fixtures and runner settings${testPaths.length > 0 ? `, and ${testPaths.join(', ')}` : ''}`,
    ...(survey?.sweeps ?? []).map(
      ({ pattern, path, count }) =>
        `Needs no match of /${pattern}/ in ${path || 'the repository'}; there ${count === 1 ? 'is' : 'are'} ${count} now`,
    ),
    `Refuses stubs, debug lines, fake data and scratch files that the mission added${mocks ? `. Mocks allowed: ${mocks}` : ''}`,
  ];
}

export function expectedTime(mission: Mission): string {
  const commands = [...new Set(allChecks(mission).map(({ command }) => command))];
  const known = commands.flatMap((command) => mission.validation.timings.get(command) ?? []);
  if (known.length === 0) return 'Expected test time: not known until the baseline has run.';
  const unknown = commands
    .filter((command) => !mission.validation.timings.has(command))
    .map((each) => code(oneLine(each, 80)));
  const time = describeDuration(Math.ceil(known.reduce((sum, seconds) => sum + seconds)));
  return `Expected test time: ${time} for one full validation${unknown.length > 0 ? `, without ${someOf(unknown, 3)}` : ''}.`;
}
