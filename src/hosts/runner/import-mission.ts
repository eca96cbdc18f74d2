import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { missionFile, PLAN_FILES } from '../../core/agent-folder';
import { importedNotes, type ImportReport, NOTES, PAGES_FOLDER } from '../../features/planning/model/files/import';
import { readPlanFiles } from '../../features/planning/model/files/plan-files';
import { draftAgentFolder } from '../../features/planning/run/draft-agent-folder';
import { findImport, type Found } from '../../features/planning/run/import-source';
import { namedFile, nameOf } from '../../features/planning/run/plan-input';
import { refuseAgent } from '../../features/scope/run/shell/agent-mark';
import { MAX_FILE_BYTES } from '../../lib/decode-text';
import { describeProblem, readSource, type SourceFile } from '../../lib/source-file';
import { UserError } from '../../lib/user-error';
import { readRebuildSources } from '../../platform/store/layout';
import { newMissionId } from '../../platform/store/mission-id';
import type { Repository } from '../../platform/workspace/repository';
import { plainWorkspace } from './launch';

/**
 * Copies a mission from another tool's folder to `.agent/missions/`, where `resume` finds it. No file is overwritten.
 */
export async function importMission(repository: Repository, path: string, now: number): Promise<ImportReport> {
  await refuseAgent(repository);
  const { root } = repository;
  if (statSync(join(root, '.agent'), { throwIfNoEntry: false })?.isFile())
    throw new UserError('.agent is a file, and missions need a folder of that name. Rename it.');
  const found = findImport(root, path);
  const part = (name: string): SourceFile | undefined => {
    const entry = found.find(({ use }) => 'mission' in use && use.mission === name);
    return entry && namedFile(entry.path);
  };
  const goal = part(PLAN_FILES.goal) ?? goalFor(part(PLAN_FILES.contract), part(PLAN_FILES.features));
  const id = newMissionId(repository, readPlanFiles({ goal }).goal?.title ?? '', now);
  const { taken, left } = chooseDestinations(root, id, found);

  // Everything is read before anything is written, so that an unreadable file does not leave a partial mission.
  const copies = new Map(taken.map(({ file, to }) => [to, namedFile(file).bytes]));
  const pages = [...copies.keys()].filter((to) => to.startsWith(missionFile(id, PAGES_FOLDER)));
  copies.set(missionFile(id, NOTES), Buffer.from(importedNotes(notesIn(part(NOTES)), pages)));
  copies.delete(missionFile(id, PLAN_FILES.goal));
  const workspace = plainWorkspace(repository);
  for (const [to, bytes] of copies) await workspace.writeBytes(to, bytes);
  await draftAgentFolder(workspace);
  // The goal is written last, because a folder counts as a mission once it has one.
  await workspace.writeBytes(missionFile(id, PLAN_FILES.goal), goal.bytes);

  const sources = readRebuildSources(root, id);
  const { problems } = readPlanFiles(sources);
  return {
    id,
    ready: problems.length === 0,
    problems,
    taken: taken.map(({ file, to }) => ({ file: nameOf(file), to })),
    left: left.map(({ file, why }) => ({ file: nameOf(file), why })),
    missing: (['contract', 'features'] as const).filter((name) => !sources[name]),
  };
}

/** Chooses each file's destination. A Markdown file whose destination exists is copied as a reference page instead. */
function chooseDestinations(root: string, id: string, found: Found[]): Pick<ImportReport, 'taken' | 'left'> {
  const { taken, left }: Pick<ImportReport, 'taken' | 'left'> = { taken: [], left: [] };
  const isFree = (to: string): boolean => !exists(root, to) && !taken.some((other) => other.to === to);
  for (const { path: file, name, use } of found) {
    const own = 'mission' in use ? missionFile(id, use.mission) : 'project' in use ? use.project : undefined;
    const page = /\.md$/i.test(name) ? missionFile(id, `${PAGES_FOLDER}/${name}`) : undefined;
    const to = [own, page].find((place) => place && isFree(place));
    if ('why' in use) left.push({ file, why: use.why });
    else if (own && join(root, own) === file) left.push({ file, why: 'it is in its place already' });
    else if (!to) left.push({ file, why: `${own ?? page} is there already, and stays as it is` });
    else if (to === page && lstatSync(file).size > MAX_FILE_BYTES) left.push({ file, why: 'it is too large' });
    else taken.push({ file, to });
  }
  return { taken, left };
}

function goalFor(contract: SourceFile | undefined, features: SourceFile | undefined): SourceFile {
  if (!contract && !features) throw new UserError("The mission's goal is a link or a folder, not a file.");
  const words = contract ? 'Make every assertion of the contract true.' : 'Finish every feature of the plan.';
  return { name: PLAN_FILES.goal, bytes: Buffer.from(`${words}\n`) };
}

function notesIn(file: SourceFile | undefined): string {
  const read = file && readSource(file, (text) => text);
  if (read?.problems[0]) throw new UserError(describeProblem(read.problems[0]));
  return read?.value ?? '';
}

function exists(root: string, path: string): boolean {
  return lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;
}
