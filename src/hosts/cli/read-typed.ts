import { existsSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { readConfig } from '../../app/config';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../core/agent-folder';
import { readPlanFiles } from '../../features/planning/model/files/plan-files';
import { type Reading, ReadingRequest } from '../../features/planning/model/plan-documents';
import { namedFile } from '../../features/planning/run/plan-input';
import type { Problem, SourceFile } from '../../lib/source-file';
import { UserError } from '../../lib/user-error';
import { EXIT, printJson } from './output';

/** The editor's form of `check`: validates plan files, taking their unsaved text from standard input. */
export async function readTyped(): Promise<number> {
  const { mission, typed } = ReadingRequest.parse(await json(process.stdin));
  const problems: Problem[] = [];
  const source = (name: string): SourceFile | undefined => {
    try {
      if (typed[name] !== undefined) return { name, bytes: Buffer.from(typed[name]) };
      return existsSync(name) ? { ...namedFile(name), name } : undefined;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return void problems.push({ file: name, message: error.message });
    }
  };
  const config = mission === undefined ? source(AGENT_FOLDER.config) : undefined;
  const read = readPlanFiles(
    mission === undefined
      ? { services: source(AGENT_FOLDER.services) }
      : {
          goal: source(missionFile(mission, PLAN_FILES.goal)),
          contract: source(missionFile(mission, PLAN_FILES.contract)),
          features: source(missionFile(mission, PLAN_FILES.features)),
        },
  );
  printJson({
    problems: [...problems, ...(config ? readConfig(config).problems : []), ...read.problems],
    assertions: (read.contract?.assertions ?? []).map((each, at) => ({
      ...each,
      line: read.assertionLines?.[at] ?? 1,
    })),
  } satisfies Reading);
  return EXIT.success;
}
