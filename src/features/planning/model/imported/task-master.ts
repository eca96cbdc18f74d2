import { type Data, entriesOf, fieldsOf, textField } from '../../../../lib/data';
import { quote, type Report } from '../../../../lib/source-file';
import { listIn, recordsIn, statusIn, textsIn } from './json-tasks';
import type { Parts, Requirement } from './parts';

const DEFAULT_TAG = 'master';
const TICKS = { pending: '[ ]', in_progress: '[-]', completed: '[x]', cancelled: '(cancelled)' };

export function isTaskMaster(root: Data): boolean {
  return tagsIn(root).size > 0;
}

/**
 * Reads one tag of Task Master's tasks.json: `current`, which its state.json names, or else the only one or the default.
 * The format has no requirements, so each task's test strategy is one.
 */
export function readTaskMaster(root: Data, current: string | undefined, report: Report): Parts {
  const tags = tagsIn(root);
  const filled = [...tags.keys()].filter((name) => listIn(tags.get(name), ['tasks']).length > 0);
  const name = filled.length === 1 ? filled[0] : filled.find((each) => each === (current ?? DEFAULT_TAG));
  if (name === undefined) {
    const advice = `Choose one of ${filled.map(quote).join(', ')} with "task-master use-tag".`;
    report(root.line, filled.length > 0 ? `The current tag has no tasks. ${advice}` : 'The file has no tasks.');
    return {};
  }
  const read = recordsIn(tags.get(name), ['tasks'], report).map(({ id, data }) => {
    const title = textField(data, ['title'], report) ?? `Task ${id}`;
    const status = statusIn(data, ['status'], report);
    const strategy = status === 'cancelled' ? '' : textsIn(data, ['testStrategy']).join('\n');
    const description = [...textsIn(data, ['description']), strategy].join('\n');
    const requirements: Requirement[] = strategy
      ? [{ id: `TASK-${id}`, title, description, type: 'requirement', line: data.line }]
      : [];
    const subtasks = listIn(data, ['subtasks']).map((each) => describeSubtask(each, report));
    const task = {
      id,
      title,
      details: [...textsIn(data, ['description', 'details']), ...subtasks].join('\n\n'),
      group: '',
      status,
      dependsOn: textsIn(data, ['dependencies']),
      cites: requirements.map((each) => each.id),
      line: data.line,
    };
    return { task, requirements };
  });
  const message = `Only the tag ${quote(name)} is read, of ${filled.length}. "task-master use-tag" chooses another.`;
  return {
    title: name === DEFAULT_TAG ? undefined : `Finish the tasks of ${name}`,
    requirements: read.flatMap(({ requirements }) => requirements),
    tasks: read.map(({ task }) => task),
    warnings: filled.length > 1 ? [{ message }] : [],
  };
}

/** A file from before Task Master had tags has its tasks at the top. */
function tagsIn(root: Data): Map<string, Data> {
  const holders = [{ key: DEFAULT_TAG, value: root }, ...entriesOf(root)];
  const tags = holders.filter(({ value }) => fieldsOf(value, ['tasks'])[0]?.value.kind === 'list');
  return new Map(tags.map(({ key, value }) => [key, value]));
}

function describeSubtask(data: Data, report: Report): string {
  const words = textsIn(data, ['title', 'description', 'details', 'testStrategy']).join('\n');
  return `- ${TICKS[statusIn(data, ['status'], report)]} ${words.replaceAll('\n', '\n  ')}`;
}
