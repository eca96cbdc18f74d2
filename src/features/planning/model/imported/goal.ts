import type { Goal } from '../../../../core/plan';
import { codeBlock } from '../../../../lib/read-markdown';
import { excerpt } from '../../../../lib/text';
import { readGoal } from '../files/goal';
import type { ReadPlan } from './read';

const MAX_SECTION = 4000;

/**
 * Returns the goal of a mission that starts from another tool's plan: what the plan is for, its non-goals, and any
 * requirements that did not become assertions. A plan that is only prose is the goal as it stands.
 */
export function goalOf({ overview, summary, unread, prose }: ReadPlan): Goal {
  const list = (heading: string, items: string[]): string =>
    items.length > 0 ? `## ${heading}\n\n${items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n')}` : '';
  const cut = (text: string): string => excerpt(text, MAX_SECTION, () => "[The rest is in the plan's files.]");
  const parts = [
    cut(summary),
    ...unread.map(({ name, text }) => `## ${name}\n\n${cut(text)}`),
    list('Constraints: these are non-goals, so do not build them', overview.nonGoals),
    list('Success criteria', overview.successCriteria),
  ];
  const words = prose ?? parts.filter(Boolean).join('\n\n');
  let isMisread = false;
  const { scope } = readGoal(`# Goal\n\n${words}`, () => (isMisread = true));
  // A plan's "Scope:" says what the work is about, not which files may change. In a code block it sets no limit.
  const isPlain = !isMisread && scope.allow.length === 0;
  const body = isPlain ? words : codeBlock('text', words);
  const text = isPlain && prose ? prose : `# ${overview.title}\n\n${body}`.trim();
  return { title: overview.title, text, scope: isPlain ? scope : { allow: [], forbid: [] } };
}
