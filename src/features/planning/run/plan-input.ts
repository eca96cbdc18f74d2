import { readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { readConfig } from '../../../app/config';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { Options } from '../../../core/options';
import { sourceFile } from '../../../engine/project-files';
import { MAX_FILE_BYTES } from '../../../lib/decode-text';
import type { SourceFile } from '../../../lib/source-file';
import { codeOf, messageOf, UserError } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { type PlanSources, refuseProblems } from '../model/files/read-plan';

/** Reads a file that the owner named, which may be outside the repository. */
export function namedFile(path: string): SourceFile {
  const name = nameOf(path);
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new UserError(`${name} is a folder, not a file.`);
    if (stats.size > MAX_FILE_BYTES) throw new UserError(`${name} is over the limit of ${MAX_FILE_BYTES >> 20} MiB.`);
    if (stats.isCharacterDevice()) throw new UserError(`${name} is a device, not a file.`);
    return { name, bytes: readFileSync(path) };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(codeOf(error) === 'ENOENT' ? `${name} does not exist.` : `${name}: ${messageOf(error)}`);
  }
}

/** Returns a path for messages: relative if it is under the current folder, and otherwise unchanged. */
export function nameOf(path: string): string {
  const near = relative(process.cwd(), path);
  return near && !near.startsWith('..') ? near : path;
}

/** Reads a mission's plan files under `.agent/`, and the project's services file. */
export async function planSources(workspace: Workspace, id: string | undefined): Promise<PlanSources> {
  const ofMission = async (name: string): Promise<SourceFile | undefined> =>
    id === undefined ? undefined : sourceFile(workspace, missionFile(id, name));
  return {
    goal: await ofMission(PLAN_FILES.goal),
    contract: await ofMission(PLAN_FILES.contract),
    features: await ofMission(PLAN_FILES.features),
    services: await sourceFile(workspace, AGENT_FOLDER.services),
  };
}

export async function configuredOptions(workspace: Workspace): Promise<Partial<Options>> {
  const file = await sourceFile(workspace, AGENT_FOLDER.config);
  if (!file) return {};
  const { options, problems } = readConfig(file);
  refuseProblems(problems);
  return options;
}
