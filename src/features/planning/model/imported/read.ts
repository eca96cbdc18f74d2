import type { Assertion } from '../../../../core/plan';
import { readJson } from '../../../../lib/json';
import {
  describeProblem,
  listProblems,
  type Problem,
  quote,
  readSource,
  type Report,
  type SourceFile,
} from '../../../../lib/source-file';
import { oneLine } from '../../../../lib/text';
import type { ImportedPlan, Task } from '../../schema/imported';
import { shortTitle } from '../files/title';
import { readKiro } from './kiro';
import { readOpenSpec } from './openspec';
import { nonGoalsIn, planLines, summaryIn, titleIn, unreadSections } from './outline';
import type { Format, Parts, PlanOverview, Requirement } from './parts';
import { isRalph, readRalph } from './ralph';
import { isJson, markdownFormat, taskListFormat } from './recognise';
import { readSpecification } from './specification';
import { readTaskList } from './task-list';
import { isTaskMaster, readTaskMaster } from './task-master';

const MAX_ITEMS = 2000;
/** The words of a title that name the kind of document and not the work. */
const DOCUMENT_NAME =
  /^(feature specification|(bugfix )?requirements( document)?|(change )?proposal|change|implementation (plan|tasks)|tasks|design( document)?|需求文档|设计文档|PRD|product requirements? document( \(PRD\))?)\s*($|[:：—–-]\s*)/i;

/** The files of one plan. A `background` file, such as a design, gives only a title, a summary and non-goals. */
export interface PlanSource {
  /** The name of its folder or file, for a plan that has no title. */
  name: string;
  format?: Format;
  files: (SourceFile & { role: 'requirements' | 'tasks' | 'background' })[];
  /** Task Master's current tag. */
  tag?: string;
}

export interface ReadPlan extends ImportedPlan {
  overview: PlanOverview;
  summary: string;
  /** The sections that go to Master as text, since their requirements are not listed clearly. */
  unread: NonNullable<Parts['unread']>;
  /** The whole text of a document that has neither requirements nor tasks. */
  prose?: string;
  problems: Problem[];
  warnings: string[];
}

type Located<Item> = Item & { file: string; line: number };

/** Reads another tool's plan. Never throws: it returns what could be read, with the problems found. */
export function readImportedPlan(source: PlanSource): ReadPlan {
  const files = source.files.map((file) => {
    const { value, problems } = readSource(file, (text, report) => ({ text, ...readFile(source, file, text, report) }));
    return { ...value, file: file.name, problems: listProblems(problems) };
  });
  const warnings: Problem[] = files.flatMap(({ file, warnings = [] }) => warnings.map((each) => ({ file, ...each })));
  const problems = files.flatMap((each) => each.problems);
  const limited = <Item extends { id: string }>(noun: string, items: Located<Item>[]): Located<Item>[] => {
    const { file, line } = items[MAX_ITEMS] ?? {};
    if (file) problems.push({ file, line, message: `The plan has more than ${MAX_ITEMS} ${noun}s. Split it.` });
    return withUniqueIds(noun, items.slice(0, MAX_ITEMS), warnings);
  };
  const all = limited(
    'requirement',
    files
      .flatMap(({ file, requirements = [] }) => requirements.map((each) => ({ ...each, file })))
      .map((each, index) => ({ ...each, id: each.id || `REQ-${index + 1}` })),
  );
  const claims = all.filter(({ type }) => type !== 'success');
  const written = limited(
    'task',
    files.flatMap(({ file, tasks = [] }) => tasks.map((each) => ({ ...each, file }))),
  );
  const tasks = linked(written, claims, warnings);
  const titles = files.map(({ title = '' }) => title.replace(DOCUMENT_NAME, ''));
  const isProse = claims.length + tasks.length + problems.length === 0;
  const prose = isProse
    ? files
        .map(({ text = '' }) => text.trim())
        .join('\n\n')
        .trim()
    : undefined;
  const file = files[0]?.file ?? source.name;
  if (prose === '') problems.push({ file, message: 'The plan is empty.' });
  else if (problems.length === 0 && claims.length === 0)
    warnings.push({ file, message: 'No requirement is listed clearly, so Master writes the contract from the text.' });
  const unread = isProse ? [] : files.flatMap(({ file, unread = [] }) => unread.map((each) => ({ ...each, file })));
  for (const { file, line, name } of unread)
    warnings.push({ file, line, message: `Nothing under ${quote(name)} has an id, so that section joins the goal.` });
  return {
    overview: {
      format: source.format ?? files.find(({ format }) => format)?.format ?? 'prd',
      title: shortTitle(titles.find(Boolean) ?? `Carry out the plan for ${source.name}`),
      files: files.map((each) => each.file),
      requirements: claims.filter(({ type }) => type === 'requirement').length,
      scenarios: claims.filter(({ type }) => type === 'scenario').length,
      successCriteria: all.flatMap(({ type, id, title, description }) =>
        type === 'success' ? `${id}: ${title}\n${description}`.trim() : [],
      ),
      tasks: tasks.length,
      tasksDone: tasks.filter(({ status }) => status === 'completed').length,
      nonGoals: [...new Set(files.flatMap(({ nonGoals = [] }) => nonGoals))],
    },
    summary: files.find(({ summary }) => summary)?.summary ?? '',
    unread,
    prose,
    requirements: claims.map((each) => assertionOf(each, tasks)),
    tasks,
    problems,
    warnings: warnings.map(describeProblem),
  };
}

function readFile(
  source: PlanSource,
  { name, role }: PlanSource['files'][number],
  text: string,
  report: Report,
): Parts & { format?: Format } {
  if (text.trim() === '' && role !== 'background') {
    report(undefined, 'The file is empty.');
    return {};
  }
  if (isJson(name, text)) {
    const root = readJson(text, report);
    if (root && isRalph(root)) return { format: 'ralph', ...readRalph(root, report) };
    if (root && isTaskMaster(root)) return { format: 'taskmaster', ...readTaskMaster(root, source.tag, report) };
    if (root) report(root.line, 'This JSON has neither the "userStories" of Ralph nor the "tasks" of Task Master.');
    return {};
  }
  const lines = planLines(text, role === 'background' ? () => undefined : report);
  if (role === 'background') return { title: titleIn(lines), summary: summaryIn(lines), nonGoals: nonGoalsIn(lines) };
  if (role === 'tasks') return { format: taskListFormat(lines), ...readTaskList(lines) };
  const format = markdownFormat(lines) ?? source.format;
  const read = format === 'openspec' ? readOpenSpec : format === 'kiro' ? readKiro : readSpecification;
  const parts = read(lines);
  return { format, ...parts, unread: unreadSections(lines, parts.requirements?.map(({ line }) => line) ?? []) };
}

/** Real plans repeat an id by mistake. Both items are kept, the later one under a suffix. */
function withUniqueIds<Item extends Located<{ id: string }>>(noun: string, items: Item[], warnings: Problem[]): Item[] {
  const taken = new Set(items.map(({ id }) => id));
  const seen = new Set<string>();
  return items.map((item) => {
    if (!seen.has(item.id)) return seen.add(item.id) && item;
    let number = 2;
    while (taken.has(`${item.id}-${number}`)) number++;
    const id = `${item.id}-${number}`;
    taken.add(id);
    warnings.push({
      file: item.file,
      line: item.line,
      message: `An earlier ${noun} is also ${quote(item.id)}, so this one is ${quote(id)}.`,
    });
    return { ...item, id };
  });
}

/** Resolves what each task cites to requirements. A story or a numbered requirement stands for all of its criteria. */
function linked(tasks: Located<Task>[], requirements: Requirement[], warnings: Problem[]): Task[] {
  const keyOf = (id: string): string =>
    id
      .replace(/[-_]/g, '')
      .replace(/(?<!\d)0+(?=\d)/g, '')
      .toUpperCase();
  const places = new Map<string, number[]>();
  for (const [index, { id }] of requirements.entries()) {
    const bare = id.replace(/^(REQ|R)-?(?=\d)/, '');
    for (const key of new Set([id, bare].flatMap((each) => [each, each.replace(/\.[^.]*$/, '')]).map(keyOf)))
      places.set(key, [...(places.get(key) ?? []), index]);
  }
  const ids = new Set(tasks.map(({ id }) => id));
  return tasks.map(({ file, line, ...task }) => {
    const cites = task.cites.flatMap((cite) => {
      const [from = '', to = from] = cite.split('..');
      const [first, last] = [places.get(keyOf(from))?.[0], places.get(keyOf(to))?.at(-1)];
      if (from === to && first !== undefined)
        return places.get(keyOf(from))?.flatMap((at) => requirements[at] ?? []) ?? [];
      if (first !== undefined && last !== undefined && first <= last) return requirements.slice(first, last + 1);
      if (requirements.length > 0 && /^\d+\.\d+$/.test(cite))
        warnings.push({ file, line, message: `Task ${task.id} cites ${cite}, which is not a requirement.` });
      return [];
    });
    // Task Master may name a subtask, such as 3.2.
    const awaited = task.dependsOn.map((id) => (ids.has(id) ? id : id.replace(/\..*/, '')));
    for (const id of awaited.filter((each) => !ids.has(each)))
      warnings.push({ file, line, message: `Task ${task.id} waits for ${quote(id)}, which is not a task.` });
    const dependsOn = [...new Set(awaited)].filter((id) => ids.has(id) && id !== task.id);
    return { ...task, dependsOn, cites: [...new Set(cites.map(({ id }) => id))] };
  });
}

/** A requirement should hold already if all of its tasks are done. One that no task cites depends on all tasks. */
function assertionOf({ id, title, description, kind }: Requirement, tasks: Task[]): Assertion {
  const live = tasks.filter(({ status }) => status !== 'cancelled');
  const citing = live.filter(({ cites }) => cites.includes(id));
  const deciding = citing.length > 0 ? citing : live;
  const holds = kind === 'keep' || (deciding.length > 0 && deciding.every(({ status }) => status === 'completed'));
  return { id, title: oneLine(title) || shortTitle(description), description, ...(holds && { kind: 'keep' }) };
}
