import type { Assertion, Contract, Feature, Goal, Problem, Project } from '../../../../core/plan';
import { listProblems, readSource, type Report, type SourceFile } from '../../../../lib/source-file';
import { type Flaw, readiness } from '../readiness';
import { readContract } from './contract';
import { readFeatures } from './features';
import { readGoal } from './goal';
import { readProject } from './project';

export type { SourceFile };

/** Reads any subset of a plan's files and judges them together. Gives all it could read, and never throws. */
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
  const features = listed.value && spellClaims(listed.value.features, assertions);
  // An empty file has its own problem, which says more than a flaw for every id in the other one.
  const flaws = readiness({
    assertions: assertions.length > 0 ? assertions : undefined,
    features: features?.length ? features : undefined,
  });
  const locate = (about: Flaw['about'], file?: SourceFile, lines?: number[]): Problem[] =>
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

/** A claim in other letter case takes the contract's spelling. */
function spellClaims(features: Feature[], assertions: Assertion[]): Feature[] {
  const ids = new Set(assertions.map(({ id }) => id));
  const byLowerCase = new Map([...ids].map((id) => [id.toLowerCase(), id]));
  const spell = (id: string): string => (ids.has(id) ? id : (byLowerCase.get(id.toLowerCase()) ?? id));
  return features.map((feature) => ({ ...feature, fulfills: [...new Set(feature.fulfills.map(spell))] }));
}
