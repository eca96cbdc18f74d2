import type { Verdict } from './proof';

/** What `longhaul verify --json` prints. */
export interface VerifyResult extends Verdict {
  base: { commit: string | null; name: string };
  /** The id of the git tree of the files that were verified. */
  tree: string;
  changedFiles: number;
  /** The files whose tests were added, edited or removed. */
  testFiles: string[];
  /** With `--proof`, whether the present files and the base are those that the file records. */
  matchesProof?: boolean;
  /** With `--proof`, the choices of that file which make the proof weaker than a plain run. */
  warnings?: string[];
}
