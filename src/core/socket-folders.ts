/**
 * Returns the folders for a user's sockets that cannot be placed in the repository's store. The sandbox hides them
 * whole. They are never removed, because bubblewrap fails to start if a folder vanishes while it is being hidden.
 */
export function socketFolders(temporaryFolder: string, userId: number | undefined): string[] {
  return [temporaryFolder, '/tmp'].map((parent) => `${parent}/longhaul-${userId}`);
}
