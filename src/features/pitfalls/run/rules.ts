import { runInNewContext } from 'node:vm';
import { Offline } from '../../../addons/remote/schema/machine';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { matcherOf } from '../../../core/scope';
import { textOf } from '../../../engine/project-files';
import { Tally } from '../../../lib/tally';
import { messageOf } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { normalised, type TextChange } from '../../validation/model/leftovers/text-change';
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

/** Reads the checks in `.agent/rules/`, with a problem for each file that cannot be parsed. */
export async function readRules(home: Workspace): Promise<{ rules: Rule[]; problems: string[] }> {
  const names = (await home.entries(AGENT_FOLDER.rules)).filter((name) => /\.md$/i.test(name));
  const rules: Rule[] = [];
  const problems =
    names.length > MAX_RULES
      ? [`The files after ${names[MAX_RULES - 1]}: only the first ${MAX_RULES} rule files are read.`]
      : [];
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

/** Returns the changes that the check's `paths` cover. A check without paths covers all of them. */
export function changesUnder({ paths }: Check, changes: TextChange[]): TextChange[] {
  const isAbout = paths.length > 0 ? matcherOf(paths) : (): boolean => true;
  return changes.filter(({ path, before, after }) => before !== after && isAbout(path));
}

/** Returns the lines that a change adds. Lines that were only moved within the file or re-indented do not count. */
export function addedLines(change: TextChange): AddedLine[] {
  const { path, before = '', after = '' } = normalised(change);
  const old = new Tally(before.split('\n'), (text) => text.trim());
  return after
    .split('\n')
    .flatMap((text, index) =>
      old.take(text.trim()) !== undefined ? [] : [{ path, line: index + 1, text: text.slice(0, MAX_LINE) }],
    );
}

/** Returns the lines that match, or undefined on a timeout, which catastrophic backtracking can cause. */
export function matching<Line extends { text: string }>(
  pattern: string,
  lines: Line[],
  timeout = MATCH_MS,
): Line[] | undefined {
  const expression = new RegExp(pattern);
  let found: Line[] = [];
  try {
    // Node can interrupt a regular expression only through a `vm` timeout, which also covers functions it calls.
    const match = (): unknown => (found = lines.filter(({ text }) => expression.test(text)));
    runInNewContext('match()', { match }, { timeout });
    return found;
  } catch {
    return undefined;
  }
}
