import * as z from 'zod';
import { secretGlobs } from '../../core/scope';
import { excerpt, oneLine, someOf } from '../../lib/text';
import { UserError } from '../../lib/user-error';
import { isAgentPath } from '../../platform/workspace/files/paths';
import type { Found } from '../../platform/workspace/workspace';
import { toolFor } from '../agent/tool';
import { readablePath } from './read';
import type { ToolContext } from './tool-context';

const MAX_MATCHES = 200;
const MAX_IGNORED = 6;

const Globs = z.preprocess((given) => (Array.isArray(given) ? given.join(',') : given), z.string().max(1000));

export const search = toolFor<ToolContext>()({
  name: 'search',
  description: 'Find the lines that match a regular expression. Skips what git ignores, unless path is inside it.',
  input: z.object({
    pattern: z.string().min(1),
    path: z.string().optional().describe('A file or folder to search in'),
    glob: Globs.optional().describe('Only these files, such as *.{ts,tsx}'),
    exclude: Globs.optional().describe('Not these, such as *.test.ts,docs'),
  }),
  subject: ({ pattern }) => pattern,
  async run(input, context) {
    const path = await readablePath(context, input.path || '.');
    if (isAgentPath(path)) throw new UserError('.agent/ is not searched. Read its files instead.');
    const found = await context.workspace.search({
      pattern: input.pattern,
      path,
      exclude: secretGlobs(context.mission.options.secrets),
      globs: [...globsIn(input.glob), ...globsIn(input.exclude).map((glob) => glob.replace(/^!?/, '!'))],
      listsIgnored: true,
      limit: MAX_MATCHES,
    });
    return [showMatches(found, context.resultLimit), ...showIgnored(found)].join('\n');
  },
});

/** Splits a list at the commas that are outside braces. */
function globsIn(list = ''): string[] {
  return list.split(/,(?![^{]*\})/).flatMap((glob) => glob.trim() || []);
}

function showMatches({ matches, more }: Found, limit: number): string {
  if (matches.length === 0 && !more) return 'No matches.';
  const lines = matches.map(
    ({ path, line, column, text }) => `${path}:${line}${column ? ` (column ${column})` : ''}: ${oneLine(text, 200)}`,
  );
  const files = new Set(matches.map((match) => match.path)).size;
  const count = more
    ? 'More lines match. Narrow the pattern, the path or the glob.'
    : `${matches.length} matching lines in ${files} files.`;
  return `${excerpt(lines.join('\n'), limit, () => '[Some are left out here. Narrow the search.]')}\n[${count}]`;
}

/** Names folders before files, and those near the root first, since caches lie scattered further down. */
function showIgnored({ ignored = [] }: Found): string[] {
  if (ignored.length === 0) return [];
  const rank = (path: string): number => (path.endsWith('/') ? 0 : 100) + path.split('/').length;
  const named = ignored.toSorted((a, b) => rank(a) - rank(b));
  return [`[Ignored by git, so not searched: ${someOf(named, MAX_IGNORED)}.]`];
}
