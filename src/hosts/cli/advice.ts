import { filesOnlyIds, findMission } from '../../platform/store/layout';
import type { Repository } from '../../platform/workspace/repository';
import { program } from './program';

/** A command with no id acts on the newest mission, so those that are suggested for another are given its id. */
export function withMissionId(repository: Repository, id: string, advice: string): string {
  if (findMission(repository.commonDir, undefined, filesOnlyIds(repository)).id === id) return advice;
  return advice.replace(/(?<=[`"]longhaul )[a-z-]+/g, (name) => {
    const options = program.commands.find((each) => each.name() === name)?.options;
    return options?.some(({ long }) => long === '--mission') ? `${name} -m ${id}` : `${name} ${id}`;
  });
}
