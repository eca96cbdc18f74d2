import type { Repository } from '../repository';
import type { IgnoredRequest, Workspace } from '../workspace';

/** Implements `Workspace.saveIgnored`. */
export function saveIgnored(
  owner: Repository,
  snapshotDir: string,
  request: IgnoredRequest,
): ReturnType<Workspace['saveIgnored']> {
  return Promise.resolve({
    refused: `The ignored files of ${owner.root} cannot be saved for ${request.base} in ${snapshotDir}.`,
  });
}
