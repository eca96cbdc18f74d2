import { existsSync, readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { arrivalFacts, branchFacts } from '../../addons/threads/view/branch-facts';
import { openQuestions, questionItems } from '../../app/questions';
import { missionFile } from '../../core/agent-folder';
import { Role, ROLE_NAMES } from '../../core/conversation';
import { describeEnding } from '../../core/evidence';
import { describeActivity, describeForecast, describeProgress, describeSpending } from '../../core/figures';
import { describeFinding } from '../../core/findings';
import type { Slice } from '../../core/mission';
import { SLICE_OUTCOMES } from '../../core/slices';
import { unfinishedHooks } from '../../features/hooks/view';
import { previewOffer } from '../../features/planning/run/plan-edits';
import { describeViolation } from '../../features/scope/view';
import { describeRecoveryAction } from '../../features/supervision/model/patrol/escalation';
import { describeParked } from '../../features/supervision/view';
import { proofLegend } from '../../features/validation/view/proof-words';
import { oneLine, plural, someOf } from '../../lib/text';
import { UserError } from '../../lib/user-error';
import { unescaped } from '../../lib/write-markdown';
import { outputOf } from '../../platform/store/evidence-files';
import { caveatsOf } from '../../reports/caveats';
import { reportBody, reportPage } from '../../reports/report/page';
import { nextMove } from '../../reports/status-pages';
import { describeStatus, statusReport } from '../../reports/status-report';
import { openOrPreview } from '../client/files-only-mission';
import { MissionView } from '../client/mission-view';
import { plainWorkspace } from '../runner/launch';
import { withMissionId } from './advice';
import { repositoryHere } from './environment';
import { EXIT, isTerminal, print, printJson, printPatch } from './output';
import { planText } from './plan-text';
import type { Json } from './program';
import { type LogStyle, printEvent } from './progress';
import { describeItems } from './question-items';

const open = async (id: string | undefined): Promise<MissionView> => MissionView.open(await repositoryHere(), id);

/**
 * Opens a mission. If no runner is alive to notice edits to the plan's files, previews them here, except on a remote
 * machine, which could be slow to reach.
 */
async function openWithEdits(id: string | undefined): Promise<MissionView> {
  const view = await openOrPreview(await repositoryHere(), id);
  if (view.runnerPid === null && view.isHere && !view.mission.remote.machine)
    await previewOffer(view.mission, view.store, plainWorkspace(view.repository));
  return view;
}

export async function status(id: string | undefined, { json }: Json): Promise<number> {
  const { repository, mission, runnerPid } = await openWithEdits(id);
  const report = statusReport(mission, runnerPid);
  if (json) {
    printJson(report);
    return EXIT.success;
  }
  const doing = Role.options.flatMap((role) => {
    const activity = runnerPid === null ? undefined : describeActivity(mission, role, Date.now());
    return activity ? [`${ROLE_NAMES[role]}: ${oneLine(activity, 200)}`] : [];
  });
  const rows = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
  const details =
    mission.question?.kind === 'plan'
      ? ['', planText(mission)]
      : [
          ...rows(
            'Features',
            report.features.map((each) => `${each.status.replace('_', ' ').padEnd(12)}${each.id} (${each.milestone})`),
          ),
          ...rows('Assertions', [
            ...report.assertions.map(
              ({ id, title, status, proof }) => `${status.padEnd(12)}${id}: ${title}${proof ? ` (${proof})` : ''}`,
            ),
            ...proofLegend(mission),
          ]),
          ...rows(
            'Stalls in the present work',
            mission.patrol.recoveries.map(
              (each) => `${describeRecoveryAction(each)}: ${oneLine(each.stall.reason, 200)}`,
            ),
          ),
          ...rows('Findings', report.findings.map(describeFinding)),
          ...rows('Worth knowing', [...caveatsOf(mission), ...(runnerPid === null ? unfinishedHooks(mission) : [])]),
          ...rows('Origin and branch', branchFacts(mission)),
          ...rows('Outside events', arrivalFacts(mission, 10)),
          ...rows('Slices', [
            ...mission.slices.map(describeSlice),
            ...(mission.edits.backups.size > 0 ? ['What they replaced is kept: `longhaul backups` lists it.'] : []),
          ]),
          ...rows(
            'Not in the snapshots',
            mission.fence.skipped.map(({ path, why }) => `${path}: ${why}`),
          ),
          ...rows('At the fence', [...new Set(mission.fence.violations.map((each) => describeViolation(each)))]),
        ];
  const items = openQuestions(mission).flatMap(questionItems);
  const lacksRunner = report.interrupted || report.readyToResume;
  const advice = lacksRunner ? 'No runner is alive. `longhaul resume` carries on.' : nextMove(mission);
  print(
    [
      `${mission.id}: ${report.title}`,
      `${describeStatus(report)}${report.reason && !lacksRunner ? `: ${report.reason}` : ''}`,
      ...doing,
      ...(mission.halt ? [] : describeParked(mission)).map((text) => oneLine(text, 300)),
      ...(report.machine ? [`Its code: ${report.machine.root} on the machine ${report.machine.name}`] : []),
      ...(mission.place ? [`Its worktree: ${mission.place.root}`] : []),
      `${describeProgress(mission)}. Spent ${describeSpending(mission)}.`,
      ...(report.forecast ? [`Forecast: ${describeForecast(report.forecast)}.`] : []),
      ...details,
      ...(items.length > 0 ? ['', 'For you to decide', describeItems(items)] : []),
      ...(advice ? ['', withMissionId(repository, mission.id, advice)] : []),
    ].join('\n'),
  );
  return EXIT.success;
}

function describeSlice({ id, feature, handoff, undone }: Slice): string {
  const state = handoff ? `${SLICE_OUTCOMES[handoff.outcome]}, ${plural(handoff.changes.length, 'file')}` : 'under way';
  return `${id.padEnd(12)}${feature}: ${undone ? 'undone' : state}`;
}

export async function log(id: string | undefined, flags: LogStyle & { follow?: boolean }): Promise<number> {
  const view = await open(id);
  for (const event of view.history) printEvent(event, flags);
  while (flags.follow && view.runnerPid !== null) {
    await sleep(200);
    for (const event of await view.refresh()) printEvent(event, flags);
  }
  return EXIT.success;
}

export async function report(id: string | undefined, { json }: Json): Promise<number> {
  const { mission, runnerPid } = await openWithEdits(id);
  const markdown = reportPage(mission);
  if (json) printJson({ ...statusReport(mission, runnerPid), markdown });
  else if (!isTerminal()) print(markdown.trimEnd());
  else {
    print(unescaped(reportBody(mission)));
    print(`The evidence and the mission's details are in ${missionFile(mission.id, 'REPORT.md')}.`);
  }
  return EXIT.success;
}

export async function evidence(
  wanted: string,
  id: string | undefined,
  flags: Json & { patch?: boolean },
): Promise<number> {
  const view = await open(id);
  const name = wanted.toUpperCase().replace(/\.PATCH$/, '');
  if (flags.patch || name.startsWith('P')) {
    if (!/^[EP]\d+$/.test(name) || !existsSync(view.evidenceFile(name, 'patch')))
      throw new UserError(`No refused or reverted change is kept as ${wanted}.`);
    printPatch(readFileSync(view.evidenceFile(name, 'patch')));
    return EXIT.success;
  }
  const found = view.mission.evidence.get(name);
  if (!found) {
    const known = someOf([...view.mission.evidence.keys()].reverse(), 5) || 'none';
    throw new UserError(`Mission ${view.mission.id} has no evidence "${wanted}". Its latest: ${known}.`);
  }
  const output = outputOf(view.store, found.id);
  const screenshot = existsSync(view.evidenceFile(found.id, 'png')) ? view.evidenceFile(found.id, 'png') : undefined;
  const file = view.evidenceFile(found.id);
  const isCut = existsSync(file) && statSync(file).size > Buffer.byteLength(output);
  const lines = [
    `$ ${found.command}`,
    output.trimEnd(),
    `[It ${describeEnding(found)}, on the tree ${found.snapshot.slice(0, 12)}.]`,
    ...(isCut ? [`The whole output: ${file}`] : []),
    ...(screenshot ? [`Screenshot: ${screenshot}`] : []),
  ];
  if (flags.json) printJson({ ...found, output, file, screenshot });
  else print(lines.join('\n'));
  return EXIT.success;
}
