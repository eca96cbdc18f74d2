import * as z from 'zod';
import { secretsOf } from '../../core/scope';
import { UserError } from '../../lib/user-error';
import { toolFor } from '../agent/tool';
import { page } from './page';
import type { ToolContext } from './tool-context';

export const PATH = 'Relative to the top folder';

/** A model that reads past the end of a file is shown this many of its last lines, which saves a request. */
const END_LINES = 20;

export const read = toolFor<ToolContext>()({
  name: 'read',
  description: 'Read a text file or an image, or list a folder. A long file comes a page at a time.',
  input: z.object({
    path: z.string().describe(PATH),
    offset: z.coerce.number().int().min(0).optional().describe('First line, from 1'),
    limit: z.coerce.number().int().min(0).optional().describe('Number of lines'),
  }),
  subject: ({ path }) => path,
  async run(input, context) {
    const path = await readablePath(context, input.path);
    const offset = input.offset || 1;
    const range = { offset, limit: input.limit || 2000, withVersion: context.noteRead !== undefined };
    const { lines, totalLines, version, image } = await context.workspace.read(path, { ...range, withImage: true });
    if (image) return { text: '', images: [image] };
    const shown = page(lines, offset, totalLines, context.resultLimit);
    if (version) await context.noteRead?.({ path, version }, totalLines === 0 || shown === lines.join('\n'));
    if (lines.length > 0 || totalLines === 0) return shown;
    const from = Math.max(1, totalLines - END_LINES + 1);
    const end = await context.workspace.read(path, { offset: from, limit: END_LINES });
    return `${shown} It ends so:\n${page(end.lines, from, end.totalLines, context.resultLimit - shown.length)}`;
  },
});

/** Resolves a path from a model. Throws a UserError for git's own data and for secret files. */
export async function readablePath({ workspace, mission }: ToolContext, written: string): Promise<string> {
  const path = await workspace.resolve(written);
  if (/(^|\/)\.git(\/|$)/i.test(path)) throw new UserError(`${path} is git's own data, which is not for agents.`);
  refuseSecret(mission, path);
  return path;
}

export function refuseSecret({ options }: ToolContext['mission'], path: string): void {
  if (secretsOf(options.secrets)(path))
    throw new UserError(`${path} may hold secrets, so it is not shown. Work without its content.`);
}
