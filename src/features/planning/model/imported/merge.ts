import { type Assertion, type Feature, isUnfinished } from '../../../../core/plan';
import { didYouMean } from '../../../../lib/suggestion';
import { UserError } from '../../../../lib/user-error';
import type { ImportedPlan, Task } from '../../schema/imported';

const TASK_LIST = / \(Tasks: [^()]*\)$/;

/**
 * Adds what Master wrote to an imported plan's requirements, whose ids and words always stay. One that Master leaves
 * out stays as the `present` contract has it. Master's other assertions follow.
 */
export function withRequirements(
  { requirements }: ImportedPlan,
  written: Assertion[],
  present: Assertion[],
): Assertion[] {
  const given = new Map([...present, ...written].map((each) => [each.id.toLowerCase(), each]));
  const ids = new Set(requirements.map(({ id }) => id.toLowerCase()));
  const added = written.filter(({ id }) => !ids.has(id.toLowerCase()));
  const untitled = added.find(({ title }) => title === '');
  if (untitled) {
    const suggestion = didYouMean(
      untitled.id,
      requirements.map(({ id }) => id),
    );
    throw new UserError(`${untitled.id} is not one of the plan's requirements, so it needs a title.${suggestion}`);
  }
  const kept = requirements.map(({ id, title, description, kind }) => {
    const details = given.get(id.toLowerCase());
    return { ...details, id, title, description, kind: details?.kind ?? kind };
  });
  return [...kept, ...added];
}

/** Returns the requirements as the owner left them in the contract, where they may reword or delete any. */
export function withOwnerEdits(imported: ImportedPlan, edited: Assertion[]): ImportedPlan {
  const ids = new Set(imported.requirements.map(({ id }) => id));
  return { ...imported, requirements: edited.filter(({ id }) => ids.has(id)) };
}

/**
 * Gives each of Master's features the whole text of its tasks, and puts the finished tasks first as completed features.
 * No open task is lost: one that Master did not place joins a feature that claims what it cites, or its neighbour's.
 */
export function withTasks(
  { tasks }: ImportedPlan,
  written: (Feature & { tasks: string[] })[],
): { features: Feature[]; unplaced: string[] } {
  const open = tasks.filter(isUnfinished);
  const places = new Map<Task, number>();
  for (const [index, feature] of written.entries()) {
    const named = feature.tasks.flatMap((name) => tasksNamed(name, tasks));
    for (const task of named.length > 0 ? named : open.filter(({ id }) => id === feature.id)) {
      if ((places.get(task) ?? index) !== index)
        throw new UserError(`Task ${task.id} is in two features. Keep it in one.`);
      places.set(task, index);
    }
  }
  const unplaced = open.filter((task) => !places.has(task));
  if (written.length === 0 && (open.length > 0 || !tasks.some(({ status }) => status === 'completed')))
    throw new UserError('The plan has work left, so it needs at least one feature.');
  let previous = 0;
  for (const task of open) {
    const claimant = written.findIndex(({ fulfills }) => fulfills.some((id) => task.cites.includes(id)));
    previous = places.get(task) ?? (claimant < 0 ? previous : claimant);
    places.set(task, previous);
  }
  const planned = written.map(({ tasks: _named, ...feature }, index): Feature => {
    const own = open.filter((task) => places.get(task) === index);
    const list = own.length > 0 ? ` (Tasks: ${own.map(({ id }) => id).join(', ')})` : '';
    const texts = own.map(({ id, title, details }) => `Task ${id}: ${title}\n${details}`.trim());
    const note = own.some(({ details }) => /\[x\]/i.test(details)) ? ['The steps marked [x] are done already.'] : [];
    const expectedBehavior = [...new Set([...feature.expectedBehavior, ...texts, ...note])];
    return { ...feature, description: feature.description.replace(TASK_LIST, '') + list, expectedBehavior };
  });
  const done = tasks
    .filter(({ id, status }) => status === 'completed' && !written.some((feature) => feature.id === id))
    .map((task) => ({
      ...featureOf(task),
      milestone: written[0]?.milestone ?? 'main',
      description: `Done before this mission: ${task.title}`,
      dependsOn: [],
      expectedBehavior: [],
      fulfills: [],
    }));
  return { features: [...done, ...planned], unplaced: unplaced.map(({ id }) => id) };
}

/** Returns a task as a feature of its own, which fulfils all that it cites. */
export function featureOf({ id, title, details, group, status, dependsOn, cites }: Task): Feature {
  return {
    id,
    milestone: group || 'main',
    description: title,
    dependsOn,
    preconditions: [],
    expectedBehavior: details ? [details] : [],
    verificationSteps: [],
    fulfills: cites,
    status,
  };
}

/** Finds the open tasks of an id, or of a range such as `T001..T008`. */
function tasksNamed(name: string, tasks: Task[]): Task[] {
  const ids = tasks.map(({ id }) => id);
  const [first = 0, last = first] = name.split('..').map((end) => {
    const at = ids.indexOf(end.trim());
    if (at < 0) throw new UserError(`"${end}" is not a task of the plan.${didYouMean(end, ids)}`);
    return at;
  });
  const named = tasks.slice(first, last + 1).filter(isUnfinished);
  if (named.length === 0)
    throw new UserError(`"${name}" has no open task. If a finished task's requirement fails, claim that in a feature.`);
  return named;
}
