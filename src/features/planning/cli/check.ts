import { resolve } from 'node:path';
import { readConfig } from '../../../app/config';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import type { Scope } from '../../../core/plan';
import { sourceFile } from '../../../engine/project-files';
import { currentFolder, repositoryHere, withProvider } from '../../../hosts/cli/environment';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import { everyMission } from '../../../hosts/client/mission-list';
import { MissionView } from '../../../hosts/client/mission-view';
import { describeProblem, type Problem, readSource } from '../../../lib/source-file';
import { oneLine, plural } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { newestOf } from '../../../platform/store/layout';
import { findRepository } from '../../../platform/workspace/repository';
import { describeNearMiss, lookUpScope } from '../../scope/model/fence/scope-lookup';
import { readPlanFiles } from '../model/files/plan-files';
import { readServiceNames } from '../model/files/project';
import type { PlanSources } from '../model/files/read-plan';
import { type Terms, termsOf, writeTerms } from '../model/files/terms';
import { unreadScopeWarnings } from '../model/files/unread-scope';
import { featureOf } from '../model/imported/merge';
import { describeOverview } from '../model/imported/parts';
import { otherToolsPlan } from '../model/imported/recognise';
import { namedFile, planSources } from '../run/plan-input';
import { openPlan } from '../run/start-from-plan';

const KINDS = ['goal', 'contract', 'features', 'services'] as const;

type Flags = Partial<Record<(typeof KINDS)[number], string>> & { plan?: string; json?: boolean };

interface Input {
  sources: PlanSources;
  problems: Problem[];
  /** The mission that the files belong to, whose code may be on another machine. */
  mission?: Mission;
}

export async function check(flags: Flags): Promise<number> {
  const input = [...KINDS, 'plan' as const].some((kind) => flags[kind] !== undefined)
    ? named(flags)
    : await ofProject();
  const { contract, project, ...read } = readPlanFiles(input.sources);
  const { plan: path } = flags;
  const plan = path === undefined ? undefined : noting(input, path, () => openPlan(resolve(path), read.goal));
  const goal = plan?.goal ?? read.goal;
  const features = plan?.tasks.map(featureOf) ?? read.features ?? [];
  const problems = [...input.problems, ...read.problems, ...(plan?.problems ?? [])];
  const warnings = [
    ...(plan?.warnings ?? []),
    ...(goal
      ? [...unreadScopeWarnings(plan?.stated ?? goal), ...(await scopeWarnings(goal.scope, input.mission))]
      : []),
  ];
  const result = {
    ready: problems.length === 0,
    problems,
    warnings,
    scope: goal?.scope ?? { allow: [], forbid: [] },
    assertions: plan?.requirements ?? contract?.assertions ?? [],
    features,
    commands: project?.commands ?? {},
    services: (input.sources.services && readSource(input.sources.services, readServiceNames).value) ?? [],
    plan: plan?.overview,
  };
  const lines = [
    ...(plan ? [describeOverview(plan.overview)] : []),
    ...(goal
      ? [
          `Goal: ${goal.title}`,
          ...result.scope.allow.map((glob) => `  allows ${glob}`),
          ...result.scope.forbid.map((glob) => `  forbids ${glob}`),
        ]
      : []),
    ...listed(
      'assertion',
      result.assertions.map(({ id, title, check }) => `${id}: ${title}${check ? `\n    $ ${check}` : ''}`),
    ),
    ...listed('non-goal', plan?.overview.nonGoals.map((each) => oneLine(each)) ?? []),
    ...termLines(termsOf({ goal: { text: goal?.text ?? '' }, contract: { text: contract?.text ?? '' } })),
    ...listed(
      plan ? 'task' : 'feature',
      features.map(({ id, milestone, status }) => `${id} (${milestone}${status === 'pending' ? '' : `, ${status}`})`),
    ),
    ...listed(
      'command',
      Object.entries(result.commands).map(([name, command]) => `${name}: ${command}`),
    ),
    ...listed(
      'service',
      result.services.map((name) =>
        project?.services.some((each) => each.name === name)
          ? name
          : `${name} (has no start command, so it is not run)`,
      ),
    ),
  ];
  if (flags.json) printJson(result);
  else print([...lines, result.ready ? 'Ready.' : `Not ready: ${plural(problems.length, 'problem')}.`].join('\n'));
  for (const problem of problems) tell(describeProblem(problem));
  warnings.forEach(tell);
  return result.ready ? EXIT.success : EXIT.badInput;
}

/** Warns of scope entries that nearly match a path in the repository. Outside a repository there are no warnings. */
async function scopeWarnings(scope: Scope, mission?: Mission): Promise<string[]> {
  const repository = await findRepository(currentFolder());
  if (!repository) return [];
  const { nearMisses } = await withProvider({ repository, mission }, (provider) =>
    lookUpScope(scope, provider.workspace()),
  );
  return nearMisses.map((each) => describeNearMiss(each));
}

function named(flags: Flags): Input {
  const input: Input = { sources: {}, problems: [] };
  for (const kind of KINDS) {
    const file = flags[kind];
    const source = file === undefined ? undefined : noting(input, file, () => namedFile(resolve(file)));
    const misplaced = source && (kind === 'contract' || kind === 'features') ? otherToolsPlan(source) : [];
    input.problems.push(...misplaced);
    if (source && misplaced.length === 0) input.sources[kind] = source;
  }
  return input;
}

/** Calls `open`, and adds a UserError that it throws to the input's problems. */
function noting<Opened>(input: Input, file: string, open: () => Opened): Opened | undefined {
  try {
    return open();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    input.problems.push({ file, message: error.message });
    return undefined;
  }
}

/** Collects the default input, for when no file is named: the project's own files and its newest mission's plan. */
async function ofProject(): Promise<Input> {
  const repository = await repositoryHere();
  const id = newestOf(repository.commonDir, everyMission(repository));
  // A mission with no journal, or a damaged one, may still have its files here.
  const view = await MissionView.open(repository, id).catch(() => undefined);
  const [sources, config] = await withProvider({ repository, mission: view?.mission }, (provider) =>
    Promise.all([planSources(provider.workspace(), id), sourceFile(provider.workspace(), AGENT_FOLDER.config)]),
  );
  if (config || Object.values(sources).some(Boolean))
    return { sources, problems: config ? readConfig(config).problems : [], mission: view?.mission };
  const message =
    'There is nothing to check yet. Run "longhaul init", or name files with --goal, --contract, --features or --plan.';
  return { sources, problems: [{ file: '.agent', message }] };
}

/** Lists the terms that were recognised. An unknown label is silently read as prose, so the user needs this list. */
function termLines({ mocks, ...terms }: Terms): string[] {
  return [...writeTerms(terms), ...(mocks ? [`Mocks allowed: ${mocks}`] : [])];
}

function listed(noun: string, lines: string[]): string[] {
  return lines.length > 0 ? [plural(lines.length, noun), ...lines.map((line) => `  ${line}`)] : [];
}
