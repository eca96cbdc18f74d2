import type { Line } from '../../../../lib/read-markdown';
import { labelledRequirements, numberedRequirements } from './labelled-requirements';
import { nonGoalsIn, summaryIn, titleIn } from './outline';
import type { Parts } from './parts';
import { storyScenarios } from './stories';

/** Reads spec-kit's spec.md or a PRD. Both list requirements with ids, and user stories with acceptance criteria. */
export function readSpecification(lines: Line[]): Parts {
  const labelled = labelledRequirements(lines);
  const numbered = labelled.some(({ type }) => type === 'requirement') ? [] : numberedRequirements(lines);
  const taken = new Set([...labelled, ...numbered].map(({ line }) => line));
  const scenarios = storyScenarios(lines).filter(({ line }) => !taken.has(line));
  return {
    title: titleIn(lines),
    summary: summaryIn(lines),
    requirements: [...labelled, ...numbered, ...scenarios],
    nonGoals: nonGoalsIn(lines),
  };
}
