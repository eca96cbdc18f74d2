import * as z from 'zod';
import { secretsOf } from '../../core/scope';
import { hasImageExtension } from '../../lib/image-header';
import { UserError } from '../../lib/user-error';
import { toolFor } from '../agent/tool';
import { readPage } from './read-page';
import type { ToolContext } from './tool-context';

export const PATH = 'Relative to the top folder';

export const read = toolFor<ToolContext>()({
  name: 'read',
  description: 'Read a text file or an image, or list a folder. A long file comes a page at a time.',
  input: z.object({
    path: z.string().describe(PATH),
    offset: z.coerce.number().int().min(0).optional().describe('First line, from 1'),
    limit: z.coerce.number().int().min(0).optional().describe('Number of lines'),
    column: z.coerce.number().int().min(0).optional().describe('First character of a long line, from 1'),
  }),
  subject: ({ path }) => path,
  async run(input, context) {
    // A command's screenshot belongs in a temporary folder, and not among the owner's files.
    const since = Date.parse(context.mission.startedAt);
    const image = hasImageExtension(input.path) && (await context.workspace.temporaryImage(input.path, since));
    if (image) return { text: '', images: [image] };
    const path = await readablePath(context, input.path);
    return readPage(context, path, input);
  },
});

/** Resolves a path from a model. Throws a UserError for git's own data and for secret files. */
export async function readablePath(
  { workspace, mission }: Pick<ToolContext, 'workspace' | 'mission'>,
  written: string,
): Promise<string> {
  const path = await workspace.resolve(written);
  if (/(^|\/)\.git(\/|$)/i.test(path)) throw new UserError(`${path} is git's own data, which is not for agents.`);
  refuseSecret(mission, path);
  return path;
}

export function refuseSecret({ options }: ToolContext['mission'], path: string): void {
  if (secretsOf(options.secrets)(path))
    throw new UserError(`${path} may hold secrets, so it is not shown. Work without its content.`);
}
