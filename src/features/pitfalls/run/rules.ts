import { runInNewContext } from 'node:vm';
import { Offline } from '../../../addons/remote/schema/machine';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { matcherOf } from '../../../core/scope';
import { textOf } from '../../../engine/project-files';
import { messageOf } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { normalised, type TextChange } from '../../validation/model/guards/text-change';
import { readRule } from '../model/rule-files';
import type { Check, Rule } from '../schema/pitfall';

export const SKILLS_FOLDER = '.agents/skills';

const MAX_RULES = 200;
const MAX_LINE = 2000;
const MATCH_MS = 3000;

export interface AddedLine {
  path: string;
  line: number;
  text: string;
}

export function rulePath(name: string): string {
  return `${AGENT_FOLDER.rules}/${name}.md`;
}

export function skillPath(name: string): string {
  return `${SKILLS_FOLDER}/${name}/SKILL.md`;
}

/** The checks in `.agent/rules/`, and what is wrong with those that cannot be read. */
export async function readRules(home: Workspace): Promise<{ rules: Rule[]; problems: string[] }> {
  const names = (await home.entries(AGENT_FOLDER.rules)).filter((name) => /\.md$/i.test(name));
  const rules: Rule[] = [];
  const problems = names.length > MAX_RULES ? [`The files after ${names[MAX_RULES - 1]}: ${MAX_RULES} are read.`] : [];
  for (const path of names.slice(0, MAX_RULES).map((name) => `${AGENT_FOLDER.rules}/${name}`)) {
    try {
      const rule = readRule(path, await textOf(home, path));
      if (rule) rules.push(rule);
    } catch (error) {
      if (error instanceof Offline) throw error;
      problems.push(messageOf(error));
    }
  }
  return { rules, problems };
}

/** The changes that the check is about. */
export function changesUnder({ paths }: Check, changes: TextChange[]): TextChange[] {
  const isAbout = paths.length > 0 ? matcherOf(paths) : (): boolean => true;
  return changes.filter(({ path, before, after }) => before !== after && isAbout(path));
}

/** A line that only moved within its file, or was indented, is not added. */
export function addedLines(change: TextChange): AddedLine[] {
  const { path, before = '', after = '' } = normalised(change);
  const old = new Map<string, number>();
  for (const text of before.split('\n')) old.set(text.trim(), (old.get(text.trim()) ?? 0) + 1);
  return after.split('\n').flatMap((text, index) => {
    const left = old.get(text.trim()) ?? 0;
    old.set(text.trim(), left - 1);
    return left > 0 ? [] : [{ path, line: index + 1, text: text.slice(0, MAX_LINE) }];
  });
}

/** Undefined when the pattern is cut short, as one that backtracks without end is. */
export function matching<Line extends { text: string }>(
  pattern: string,
  lines: Line[],
  timeout = MATCH_MS,
): Line[] | undefined {
  const expression = new RegExp(pattern);
  let found: Line[] = [];
  try {
    // Only a script can be given a deadline, and it holds for what the script calls too.
    const match = (): unknown => (found = lines.filter(({ text }) => expression.test(text)));
    runInNewContext('match()', { match }, { timeout });
    return found;
  } catch {
    return undefined;
  }
}
