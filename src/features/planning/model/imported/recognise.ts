import { readJson } from '../../../../lib/json';
import type { Line } from '../../../../lib/read-markdown';
import { type Problem, readSource, type SourceFile } from '../../../../lib/source-file';
import { isKiroHeading } from './kiro';
import { isOpenSpecHeading } from './openspec';
import { nameOf, planLines } from './outline';
import type { Format } from './parts';
import { isRalph } from './ralph';
import { isCriteriaLabel } from './stories';
import { isTaskLine } from './task-list';
import { isTaskMaster } from './task-master';

const PRD_TITLE = /\bPRD\b|product requirements? doc|[产產]品需求/i;
/** A line that only a contract of Longhaul's or Factory's has. */
const CONTRACT_LINE = /^[\s>*#|`[-]*(VAL-[A-Z\d]|check[*_]*[:：][*_\s]*`)/im;

/** True if a text is a JSON object, which may have a title above it or a code fence around it. */
export function isJson(name: string, text: string): boolean {
  return /\.jsonc?$/i.test(name) || /^\s*(\{\s*"|```json)/.test(text);
}

/** Recognises a tool's Markdown by its headings and task lines. */
export function markdownFormat(lines: Line[]): Format | undefined {
  const headings = lines.filter(({ kind }) => kind === 'heading').map(nameOf);
  const has = (pattern: RegExp): boolean => headings.some((each) => pattern.test(each));
  if (lines.some(isOpenSpecHeading) && has(/^scenario\b|^(added|modified|removed) requirements/i)) return 'openspec';
  if ((lines.some(isKiroHeading) && lines.some(isCriteriaLabel)) || has(/^bugfix requirements/i)) return 'kiro';
  if (/^feature specification/i.test(headings[0] ?? '') || has(/^user scenarios (&|and) testing/i)) return 'spec-kit';
  if (PRD_TITLE.test(headings[0] ?? lines.find(({ kind }) => kind === 'text')?.text ?? '')) return 'prd';
  if (has(/^why$/i) && has(/^what changes$/i)) return 'openspec';
  return /^(implementation )?(tasks|plan)\b/i.test(headings[0] ?? '') ? taskListFormat(lines) : undefined;
}

export function taskListFormat(lines: Line[]): Format | undefined {
  const tasks = lines.filter(isTaskLine);
  if (tasks.length === 0) return undefined;
  if (tasks.some(({ text }) => /^\W*T\d/.test(text))) return 'spec-kit';
  return lines.some(({ text }) => /^[_*]+requirements?:/i.test(text)) ? 'kiro' : 'openspec';
}

/** Returns a problem if a file that was given as a contract or as features is another tool's plan. */
export function otherToolsPlan(file: SourceFile): Problem[] {
  const ignore = (): void => undefined;
  const isPlan = readSource(file, (text) => {
    if (isJson(file.name, text)) {
      const root = /"features"\s*:/.test(text) ? undefined : readJson(text, ignore);
      return root !== undefined && (isRalph(root) || isTaskMaster(root));
    }
    if (CONTRACT_LINE.test(text)) return false;
    return /(^|[^a-z])prd[^a-z][^\\/]*$/i.test(file.name) || markdownFormat(planLines(text, ignore)) !== undefined;
  }).value;
  const message = "This is a PRD or another tool's plan, and would be misread here. Give it with --plan instead.";
  return isPlan ? [{ file: file.name, message }] : [];
}
