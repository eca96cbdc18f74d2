/**
 * Where a user's sockets go when they cannot lie in the repository's store. The sandbox hides these folders as a whole.
 * They are never removed, because bubblewrap fails to start if a folder goes away while it is being hidden.
 */
export function socketFolders(temporaryFolder: string, userId: number | undefined): string[] {
  return [temporaryFolder, '/tmp'].map((parent) => `${parent}/longhaul-${userId}`);
}
