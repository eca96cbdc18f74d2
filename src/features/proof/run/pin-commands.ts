import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { Project } from '../../../core/plan';
import type { Snapshot } from '../../../core/snapshot';
import type { SourceFile } from '../../../lib/source-file';
import type { Trees } from '../../../platform/workspace/checkout/trees';
import { findShells, thisMachine } from '../../../platform/workspace/commands/shells';
import { detectCommands } from '../../../platform/workspace/detect-commands';
import { git } from '../../../platform/workspace/git';
import type { Repository } from '../../../platform/workspace/repository';
import { readPlanFiles } from '../../planning/model/files/plan-files';
import { refuseProblems } from '../../planning/model/files/read-plan';

export interface PinnedProject {
  project: Project;
  /** Where the commands came from, in words that complete "Commands ...". */
  origin: string;
  /** The names of the commands that were detected. */
  detected?: string[];
  /** Whether the present services.yaml differs from the base's. */
  isEdited?: boolean;
}

interface Change {
  repository: Repository;
  trees: Trees;
  base: { commit: string | null; tree: Snapshot };
  present: Snapshot;
}

/**
 * Finds the project's commands in the base, so that a change cannot choose how it is judged. Only a kind of command that
 * the base lacks is detected in the present files, such as the install for a project's first dependency.
 */
export async function pinCommands({ repository, trees, base, present }: Change): Promise<PinnedProject> {
  const args = ['cat-file', 'blob', `${base.commit}:${AGENT_FOLDER.services}`];
  const bytes = base.commit === null ? Buffer.alloc(0) : await git(args, { cwd: repository.root, okExitCodes: [128] });
  const written = bytes.length > 0 ? projectIn({ name: `${AGENT_FOLDER.services} of the base`, bytes }) : undefined;
  const ofBase = await detectIn(repository, trees, base.tree);
  const ofPresent = await detectIn(repository, trees, present);
  // What a services.yaml leaves out of the base's commands, its owner does not want to run.
  const isWritten = written !== undefined && Object.keys(written.commands).length > 0;
  const pinned = isWritten ? written.commands : ofBase;
  const added = Object.entries(ofPresent).filter(([name]) => !(name in ofBase) && !(name in pinned));
  const origin = isWritten ? `from the base's ${AGENT_FOLDER.services}` : 'detected in the base';
  const now = await readFile(join(repository.root, AGENT_FOLDER.services), 'utf8').catch(() => '');
  return {
    isEdited: now.replaceAll('\r', '') !== bytes.toString().replaceAll('\r', ''),
    detected: [...(isWritten ? [] : Object.keys(ofBase)), ...added.map(([name]) => name)],
    project: { services: [], ...written, commands: { ...pinned, ...Object.fromEntries(added) } },
    origin: added.length > 0 ? `${origin}, and ${added.map(([name]) => name).join(', ')} in the change` : origin,
  };
}

export function projectIn(services: SourceFile): Project {
  const { project, problems } = readPlanFiles({ services });
  refuseProblems(problems);
  return project ?? { commands: {}, services: [] };
}

function detectIn({ root }: Repository, trees: Trees, tree: Snapshot): Promise<Record<string, string>> {
  return detectCommands({
    files: () => trees.files(tree),
    readBytes: (path) => trees.read(tree, path).then((text) => (text === undefined ? text : Buffer.from(text))),
    // Detection lists a folder only to find a virtual environment, which no tree holds.
    entries: (path) => readdir(join(root, path)).catch(() => []),
    run: ({ command, timeoutSeconds }) =>
      new Promise((resolve) =>
        execFile(
          findShells(thisMachine()).sh,
          ['-c', command],
          { cwd: tmpdir(), timeout: timeoutSeconds * 1000 },
          (error) => resolve({ exitCode: error ? 1 : 0, timedOut: false, output: '', seconds: 0 }),
        ),
      ),
  });
}
