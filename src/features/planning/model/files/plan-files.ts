import { PLAN_FILES } from '../../../../core/agent-folder';
import { featuresOf, type Mission } from '../../../../core/mission';
import type { Assertion, Contract, Feature, Goal, Project } from '../../../../core/plan';
import { listProblems, type Problem, readSource, type Report, type SourceFile } from '../../../../lib/source-file';
import { type PlanProblem, readiness } from '../readiness';
import { readContract } from './contract';
import { readFeatures, writeFeatures } from './features';
import { readGoal, writeGoal } from './goal';
import { readProject } from './project';

/**
 * Parses any subset of a plan's files and checks them against each other. Never throws: returns whatever could be
 * parsed, along with the problems found.
 */
export function readPlanFiles(files: {
  goal?: SourceFile;
  contract?: SourceFile;
  features?: SourceFile;
  services?: SourceFile;
}): {
  goal?: Goal;
  contract?: Contract;
  assertionLines?: number[];
  features?: Feature[];
  project?: Project;
  problems: Problem[];
} {
  const goal = readIfGiven(files.goal, readGoal);
  const contract = readIfGiven(files.contract, readContract);
  const listed = readIfGiven(files.features, readFeatures);
  const project = readIfGiven(files.services, readProject);

  const assertions = contract.value?.contract.assertions ?? [];
  const features = listed.value && matchAssertionCase(listed.value.features, assertions);
  // An empty file is already reported once. Skip the cross-check, which would report every id in the other file.
  const flaws = readiness({
    assertions: assertions.length > 0 ? assertions : undefined,
    features: features?.length ? features : undefined,
  });
  const locate = (about: PlanProblem['about'], file?: SourceFile, lines?: number[]): Problem[] =>
    flaws
      .filter((flaw) => flaw.about === about)
      .map(({ index, message }) => ({ file: file?.name ?? '', line: lines?.[index], message }));

  return {
    ...(goal.value && { goal: goal.value }),
    ...(contract.value && { contract: contract.value.contract, assertionLines: contract.value.lines }),
    ...(features && { features }),
    ...(project.value && { project: project.value }),
    problems: [
      goal.problems,
      [...contract.problems, ...locate('assertion', files.contract, contract.value?.lines)],
      [...listed.problems, ...locate('feature', files.features, listed.value?.lines)],
      project.problems,
    ].flatMap(listProblems),
  };
}

function readIfGiven<T>(
  file: SourceFile | undefined,
  read: (text: string, report: Report) => T | undefined,
): { value?: T; problems: Problem[] } {
  return file ? readSource(file, read) : { problems: [] };
}

/** Corrects the letter case of each feature's `fulfills` ids to match the contract. */
function matchAssertionCase(features: Feature[], assertions: Assertion[]): Feature[] {
  const ids = new Set(assertions.map(({ id }) => id));
  const byLowerCase = new Map([...ids].map((id) => [id.toLowerCase(), id]));
  const spell = (id: string): string => (ids.has(id) ? id : (byLowerCase.get(id.toLowerCase()) ?? id));
  return features.map((feature) => ({ ...feature, fulfills: [...new Set(feature.fulfills.map(spell))] }));
}

/** Returns the plan's files as the mission would write them now. */
export function planFiles(mission: Mission): [name: string, text: string][] {
  const { goal, contract } = mission.plan;
  const features = featuresOf(mission);
  const files: [name: string, text: string][] = [[PLAN_FILES.goal, writeGoal(goal)]];
  if (contract.text) files.push([PLAN_FILES.contract, contract.text]);
  if (features.length > 0) files.push([PLAN_FILES.features, writeFeatures(features)]);
  return files;
}
