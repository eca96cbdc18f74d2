import type { Assertion } from '../../../../core/plan';
import { english, plural } from '../../../../lib/text';
import type { Task } from '../../schema/imported';

const FORMAT_NAMES = {
  'spec-kit': 'spec-kit',
  kiro: 'Kiro',
  openspec: 'OpenSpec',
  taskmaster: 'Task Master',
  ralph: 'Ralph',
  prd: 'PRD',
} as const;
export type Format = keyof typeof FORMAT_NAMES;

/** One claim of a plan. `title` and `description` together hold its whole text. */
export interface Requirement extends Pick<Assertion, 'id' | 'title' | 'description' | 'kind'> {
  /** A `scenario` is an acceptance criterion of a user story. A `success` criterion is an outcome, often of real use. */
  type: 'requirement' | 'scenario' | 'success';
  line: number;
}

/** What a reader finds in one file. A task's `cites` are as written, so one may name a whole story. */
export interface Parts {
  title?: string;
  /** The file's opening words, which say what the work is for. */
  summary?: string;
  requirements?: Requirement[];
  tasks?: (Task & { line: number })[];
  nonGoals?: string[];
  /** Sections of requirements in which no item is clearly one. */
  unread?: { line: number; name: string; text: string }[];
  warnings?: { line?: number; message: string }[];
}

/** What `check --plan --json` says of the plan, besides its assertions and features. */
export interface PlanOverview {
  format: Format;
  title: string;
  files: string[];
  requirements: number;
  scenarios: number;
  successCriteria: string[];
  tasks: number;
  tasksDone: number;
  nonGoals: string[];
}

/** Says in one line what was read, such as "Kiro: 80 requirements, 22 tasks (5 done)". */
export function describeOverview(
  { format, requirements, scenarios, tasks, tasksDone }: PlanOverview,
  t = english,
): string {
  const counts = [
    requirements > 0 && plural(requirements, 'requirement', t),
    scenarios > 0 && plural(scenarios, 'scenario', t),
    tasks > 0 && t('{0} ({1} done)', plural(tasks, 'task', t), tasksDone),
  ].filter(Boolean);
  return `${FORMAT_NAMES[format]}: ${counts.join(', ') || t('prose, which becomes the goal')}`;
}
