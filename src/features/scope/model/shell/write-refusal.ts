/** How a write fails under bubblewrap. */
const READ_ONLY = /read-only file system|EROFS/i;
/** How a write fails under macOS's sandbox. Signals and `chown` fail in the same words, so the line must name a path. */
const NOT_PERMITTED = /^(?=.*\/)(?!.*\b(kill|chown|ownership|listen|connect)\b).*(operation not permitted|\bEPERM\b)/im;

const NOTICE =
  'Commands run in a sandbox, where these are read-only: forbidden paths, git data, files in which the owner is ' +
  'typing, files of theirs that are too large to back up, and all outside the repository but temporary folders ' +
  'and new files in $HOME. Do not work around it. Development can handoff with status "blocked": put a path of the ' +
  'repository in "needs". Only the owner can open a folder outside it, with --allow-write or allowWrite in sandbox.yaml.';

/** Returns what to tell an agent if a sandboxed command's output shows that a write was refused. */
export function writeRefusalNotice(output: string): string[] {
  const isRefusal = (line: string): boolean => /permitted|EPERM/i.test(line) && NOT_PERMITTED.test(line.slice(0, 2000));
  return READ_ONLY.test(output) || output.split('\n').some(isRefusal) ? [NOTICE] : [];
}
