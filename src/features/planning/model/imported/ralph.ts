import { type Data, fieldsOf, textField, textOf } from '../../../../lib/data';
import type { Report } from '../../../../lib/source-file';
import { listIn, recordsIn, statusIn, textsIn } from './json-tasks';
import type { Parts, Requirement } from './parts';

const STORIES = ['userStories', 'stories'];

export function isRalph(root: Data): boolean {
  return fieldsOf(root, STORIES).length > 0;
}

/** Reads Ralph's prd.json. A story is a task, in the order of its priority, and each criterion is a requirement. */
export function readRalph(root: Data, report: Report): Parts {
  const priorityOf = ({ data }: { data: Data }): number => Number(textField(data, ['priority'], report)) || 0;
  const stories = recordsIn(root, STORIES, report)
    .toSorted((a, b) => priorityOf(a) - priorityOf(b))
    .map(({ id, data }) => {
      const title = textField(data, ['title', 'name'], report) ?? id;
      const status = statusIn(data, ['passes', 'status'], report);
      const criteria = listIn(data, ['acceptanceCriteria', 'acceptance', 'criteria']).map(
        (item, index): Requirement => {
          const text = textOf(item) ?? textField(item, ['text', 'description', 'criterion', 'criteria'], report) ?? '';
          if (!text.trim()) report(item.line, `A criterion of ${id} has no text. Write each as one string.`);
          const [first = '', ...rest] = text.trim().split('\n');
          const description = [...rest, `(Part of ${id}: ${title})`].join('\n');
          return { id: `${id}.${index + 1}`, title: first, description, type: 'requirement', line: item.line };
        },
      );
      const task = {
        id,
        title,
        details: textsIn(data, ['description', 'notes']).join('\n\n'),
        group: '',
        status,
        dependsOn: textsIn(data, ['dependsOn', 'dependencies']),
        cites: criteria.map((each) => each.id),
        line: data.line,
      };
      return { task, criteria: status === 'cancelled' ? [] : criteria };
    });
  const [name] = textsIn(root, ['title', 'name']);
  const summary = textsIn(root, ['description']).join('\n');
  return {
    title: name ?? (summary || textsIn(root, ['project'])[0]),
    summary,
    requirements: stories.flatMap(({ criteria }) => criteria),
    tasks: stories.map(({ task }) => task),
    nonGoals: textsIn(root, ['nonGoals', 'outOfScope']),
  };
}
