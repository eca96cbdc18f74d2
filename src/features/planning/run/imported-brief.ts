import type { Mission } from '../../../core/mission';
import { isUnfinished } from '../../../core/plan';
import { bullets, section, sections, share } from '../../../engine/prompt-text';
import { oneLine } from '../../../lib/text';
import type { ImportedPlan } from '../schema/imported';

const REQUIREMENT_RULES = [
  "The requirements are the contract's assertions, and you cannot drop or reword one. In `contract`, give each its id, its kind and a check (or a surface and evidence), and no title. One that you leave out stays as it was.",
  'Add titled assertions for must-haves that the list lacks, and for success criteria that can be measured here.',
];
const KEPT_RULE =
  'A requirement marked keep should hold already, and needs no feature. If it does not hold, make it new and claim it.';
const TASK_RULES = [
  'Group the open tasks into as few features as fit a sitting each, keeping their order. List them in `tasks`, where "3..7" is a range. Their text is added for you.',
  'Every requirement that is not keep needs a feature, even if no task cites it. Do not plan finished tasks again.',
];

/** Lists an imported plan's requirements and tasks for Master. A long text is cut, so that every id is shown. */
export function importedLists(mission: Mission, { requirements, tasks }: ImportedPlan): string {
  const fitted = (texts: string[], part: number): string => {
    const room = share(mission, part);
    const most = texts.join('\n').length > room ? Math.max(80, Math.floor(room / texts.length)) : Infinity;
    return bullets(texts.map((text) => oneLine(text, most)));
  };
  const requirementLines = requirements.map(
    ({ id, title, description, kind }) =>
      `${id}${kind === 'keep' ? ' (keep)' : ''}: ${title} ${description.replace(/\(Part of .*\)$/, '')}`,
  );
  const taskLines = tasks.map((task, index) => {
    const facts = [
      isUnfinished(task) ? '' : task.status === 'completed' ? 'finished' : 'cancelled',
      task.group === tasks[index - 1]?.group ? '' : task.group && `begins "${oneLine(task.group, 60)}"`,
      isUnfinished(task) && task.dependsOn.length > 0 ? `after ${task.dependsOn.join(', ')}` : '',
      isUnfinished(task) && task.cites.length > 0 ? `cites ${task.cites.join(', ')}` : '',
    ].filter(Boolean);
    return `${task.id}: ${oneLine(task.title, 200)}${facts.length > 0 ? ` [${facts.join('; ')}]` : ''}`;
  });
  return sections(
    // Once there is a contract, the brief shows the requirements there.
    !mission.plan.contract.text && section("The plan's requirements", fitted(requirementLines, 0.2)),
    section("The plan's tasks", fitted(taskLines, 0.1)),
  );
}

export function importedRules({ requirements, tasks }: ImportedPlan): string {
  return bullets([
    'The owner brought this plan from another tool. Read its files, which the goal lists.',
    ...(requirements.length > 0 ? REQUIREMENT_RULES : []),
    ...(requirements.some(({ kind }) => kind === 'keep') ? [KEPT_RULE] : []),
    ...(tasks.length > 0 ? TASK_RULES : []),
  ]);
}
