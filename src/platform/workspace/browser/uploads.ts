import { readFile, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { basename, resolve } from 'node:path';
import { socketFolders } from '../../../core/socket-folders';
import { UserError } from '../../../lib/user-error';
import { mainWorkTree } from '../commands/sandbox-rules';
import { credentialPaths } from '../credentials/in-repository';
import { realOf } from '../files/attempt';
import { selectorOf } from '../files/globs';
import { contains, pathIn, spelling } from '../files/paths';
import type { Repository } from '../repository';
import type { Visit } from '../web';
import type { UploadedFile, Uploads } from './messages';

const MAX_MEGABYTES = 20;

/** Reads the files that a visit uploads. The browser runs outside the sandbox, so this decides what a page may get. */
export async function readUploads(repository: Repository, { steps, secrets }: Visit): Promise<Uploads> {
  const uploads: Uploads = new Map();
  let total = 0;
  for (const [index, { action, value = '' }] of steps.entries()) {
    if (action !== 'upload') continue;
    const files: UploadedFile[] = [];
    for (const written of value.split('\n').flatMap((line) => line.trim() || [])) {
      const real = admittedPath(repository, written, secrets);
      const found = await stat(real);
      if (!found.isFile()) throw new UserError(`${written} cannot be uploaded: it is not a file.`);
      total += found.size;
      if (total > MAX_MEGABYTES * 2 ** 20) throw new UserError(`One call can upload at most ${MAX_MEGABYTES} MB.`);
      files.push({ name: basename(written), bytes: await readFile(real) });
    }
    if (files.length === 0) throw new UserError("The upload step needs a file's path as its value.");
    uploads.set(index, files);
  }
  return uploads;
}

/** Returns a file's real path. The rules apply to that path, so a symbolic link gets round none of them. */
function admittedPath(repository: Repository, written: string, secrets: string[]): string {
  const refusal = (why: string): UserError => new UserError(`${written} cannot be uploaded: ${why}. No step was done.`);
  const real = realOf(resolve(repository.root, spelling(written, process.platform)));
  if (real === undefined) throw refusal('there is no such file');
  const folder = contains(repository.root, real) ? repository.root : temporaryFolderOf(repository, real);
  const path = folder && pathIn(folder, real, process.platform);
  if (path === undefined) throw refusal('it is neither in the repository nor in a temporary folder');
  if (/(^|\/)\.git(\/|$)/i.test(path)) throw refusal("it is git's own data");
  if (
    selectorOf(secrets)(path) ||
    credentialPaths(repository).some((each) => contains(each, real) && !contains(each, folder ?? ''))
  )
    throw refusal('it may hold secrets');
  return real;
}

/** Returns the temporary folder that holds a file. The owner's folders do not count as part of one that holds them. */
function temporaryFolderOf(repository: Repository, real: string): string | undefined {
  const sockets = socketFolders(tmpdir(), process.getuid?.());
  const closed = [homedir(), repository.commonDir, ...mainWorkTree(repository), ...sockets]
    .flatMap((folder) => realOf(folder) ?? [])
    .filter((folder) => contains(folder, real));
  return [tmpdir(), '/tmp', '/var/tmp']
    .flatMap((folder) => realOf(folder) ?? [])
    .find((folder) => contains(folder, real) && !closed.some((each) => contains(folder, each)));
}
