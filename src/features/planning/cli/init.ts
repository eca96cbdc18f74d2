import { AGENT_FOLDER } from '../../../core/agent-folder';
import { sourceFile } from '../../../engine/project-files';
import { currentFolder, repositoryOrOffer } from '../../../hosts/cli/environment';
import { EXIT, print, printJson } from '../../../hosts/cli/output';
import { plainWorkspace } from '../../../hosts/runner/launch';
import { findRepository, initRepository } from '../../../platform/workspace/repository';
import { readPlanFiles } from '../model/files/plan-files';
import { refuseProblems } from '../model/files/read-plan';
import { draftAgentFolder } from '../run/draft-agent-folder';

export async function init(flags: { git?: boolean; json?: boolean }): Promise<number> {
  if (flags.git && !(await findRepository(currentFolder()))) await initRepository(currentFolder());
  const workspace = plainWorkspace(await repositoryOrOffer());
  const created = await draftAgentFolder(workspace);
  const { project, problems } = readPlanFiles({ services: await sourceFile(workspace, AGENT_FOLDER.services) });
  refuseProblems(problems);
  const commands = project?.commands ?? {};
  const lines = Object.entries(commands).map(([name, command]) => `  ${name}: ${command}`);
  if (flags.json) printJson({ created, commands });
  else {
    print(created.map((path) => `Wrote ${path}`).join('\n') || '.agent/ is complete, and stays as it is.');
    print(
      lines.length > 0
        ? ["The project's commands:", ...lines].join('\n')
        : `No commands are known. Add them to ${AGENT_FOLDER.services}, or let Master propose them.`,
    );
  }
  return EXIT.success;
}
