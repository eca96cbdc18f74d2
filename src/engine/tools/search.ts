import * as z from 'zod';
import { secretGlobs } from '../../core/scope';
import { excerpt, oneLine } from '../../lib/text';
import { toolFor } from '../agent/tool';
import { readablePath } from './read';
import type { ToolContext } from './tool-context';

const MAX_MATCHES = 200;

export const search = toolFor<ToolContext>()({
  name: 'search',
  description: 'Find the lines that match a regular expression, in all files that git does not ignore.',
  input: z.object({
    pattern: z.string().min(1),
    path: z.string().optional().describe('A file or folder to search in'),
  }),
  subject: ({ pattern }) => pattern,
  async run(input, context) {
    const path = await readablePath(context, input.path || '.');
    const exclude = secretGlobs(context.mission.options.secrets);
    const { matches, more } = await context.workspace.search({
      pattern: input.pattern,
      path,
      exclude,
      limit: MAX_MATCHES,
    });
    if (matches.length === 0) return 'No matches.';
    const lines = matches.map((match) => `${match.path}:${match.line}: ${oneLine(match.text, 200)}`).join('\n');
    const files = new Set(matches.map((match) => match.path)).size;
    const count = more
      ? `More than ${MAX_MATCHES} lines match. Narrow the pattern or the path.`
      : `${matches.length} matching lines in ${files} files.`;
    return `${excerpt(lines, context.resultLimit, () => '[Some are left out here. Narrow the search.]')}\n[${count}]`;
  },
});
