import { mcpTerms } from '../../addons/mcp/view';
import { projectChecks } from '../../core/checks';
import type { Mission } from '../../core/mission';
import { milestonesOf } from '../../core/plan';
import { confinementLines } from '../../core/withheld-text';
import { costTerms } from '../../core/spending/estimate';
import { hookLabel } from '../../features/hooks/view';
import { hostTerms } from '../../features/scope/view';
import { protectionLines, rehearsalWarnings, untestedWarnings } from '../../features/validation/view/rehearsal';
import { oneLine } from '../../lib/text';
import { expectedTime, gateTerms } from '../../reports/plan-page';

/** The plan, laid out for a terminal. */
export function planText(mission: Mission): string {
  const {
    plan,
    runner,
    options,
    planning: { survey, summary },
  } = mission;
  const { scope, title } = plan.goal;
  const features = milestonesOf(plan.features).flatMap((milestone) => [
    `Milestone ${milestone}`,
    ...plan.features
      .filter((feature) => feature.milestone === milestone && feature.status !== 'cancelled')
      .map(({ id, description }) => `  ${id}: ${oneLine(description)}`),
  ]);
  const blocks: [string, string[]][] = [
    [`Plan: ${title}`, [...untestedWarnings(mission), ...(summary ? [oneLine(summary)] : [])]],
    ['What will protect the work', [...protectionLines(mission), ...rehearsalWarnings(mission)]],
    [
      'Survey',
      survey ? [oneLine(survey.summary), ...survey.rows.map((row) => oneLine(`${row.path}: ${row.finding}`))] : [],
    ],
    ['Doubts', (survey?.doubts ?? []).map((doubt) => oneLine(doubt))],
    [
      'Scope',
      [
        `Allowed: ${scope.allow.join(', ') || 'all that is not forbidden'}`,
        `Forbidden: ${[...scope.forbid, '.git', '.agent'].join(', ')}`,
      ],
    ],
    [
      'Contract',
      plan.contract.assertions.flatMap(({ id, title, check }) => [
        `${id}: ${title}`,
        ...(check ?? '').split('\n').map((line) => (check ? `  $ ${line}` : '  judged by Acceptance, with evidence')),
      ]),
    ],
    ['The gate also', gateTerms(mission)],
    ['Features', features],
    [
      'Commands that it will run, besides those checks',
      [
        ...(plan.project.commands.install ? [`install: ${plan.project.commands.install}`] : []),
        ...projectChecks(plan.project).map(({ subject, command }) => `${subject}: ${command}`),
        ...plan.project.services.map(({ name, start }) => `the service ${name}: ${start}`),
        ...options.hooks.map((hook) => `${hookLabel(hook)}: ${hook.run}`),
        expectedTime(mission),
        `Whatever the agents choose, ${runner?.sandbox ? `in a sandbox (${runner.sandbox})` : 'with your rights: there is no sandbox'}`,
        ...confinementLines(mission),
      ],
    ],
    ['What commands can reach', hostTerms(mission)],
    ['MCP servers', mcpTerms(mission)],
    ['Cost', costTerms(mission)],
  ];
  return blocks
    .filter(([, lines], index) => index === 0 || lines.length > 0)
    .map(([heading, lines]) => [heading, ...lines.map((line) => `  ${line}`)].join('\n'))
    .join('\n\n');
}
