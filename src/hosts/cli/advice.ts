import { filesOnlyIds, findMission } from '../../platform/store/layout';
import type { Repository } from '../../platform/workspace/repository';
import { program } from './program';

/** Adds the mission's id to the commands suggested in `advice`, unless it is the newest and so the default. */
export function withMissionId(repository: Repository, id: string, advice: string): string {
  if (findMission(repository.commonDir, undefined, filesOnlyIds(repository)).id === id) return advice;
  return advice.replace(/(?<=[`"]longhaul )[a-z-]+/g, (name) => {
    const options = program.commands.find((each) => each.name() === name)?.options;
    return options?.some(({ long }) => long === '--mission') ? `${name} -m ${id}` : `${name} ${id}`;
  });
}
