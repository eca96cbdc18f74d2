import { routedSpec } from '../../../addons/threads/run/thread-briefs';
import { AGENT_FOLDER, PLAN_FILES } from '../../../core/agent-folder';
import { assertDefined } from '../../../core/mission';
import type { Assertion, Contract, Project } from '../../../core/plan';
import { appendOnce, textOf } from '../../../engine/project-files';
import { takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import { UserError } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { MASTER } from '../../development/run/role';
import { pitfallMessages } from '../../pitfalls/run/pitfall-messages';
import { delegateContext } from '../../supervision/run/delegates';
import { writeContract } from '../model/files/contract';
import { readPlanFiles } from '../model/files/plan-files';
import { addToServices } from '../model/files/services';
import { type Terms, writeTerms } from '../model/files/terms';
import { refuseProblems } from './plan-input';
import { planningBrief } from './planning-brief';

/** Master works on the plan until it asks the owner something or proposes it. */
export async function plan(context: StepContext, signal: AbortSignal): Promise<void> {
  const { mission, workspace, home } = context.session;
  const revision = mission.instructions.filter(({ kind }) => kind === 'plan_comment').length;
  const toolContext = {
    ...toolContextFor(context, 'master'),
    ...delegateContext(context, 'master'),
    writeContract: contractOf,
    addToProject: (project: Project, architecture: string | undefined) => addToProject(home, project, architecture),
  };
  const brief = { key: `plan:${revision}`, text: async () => planningBrief(mission, await workspace.files()) };
  const spec = routedSpec(mission, MASTER);
  await takeTurn(
    context,
    { spec, context: toolContext, topic: 'plan', briefs: [brief], lateMessages: () => pitfallMessages(context) },
    signal,
  );
}

/** The plan is approved from its files, so what counts is how the file reads. */
function contractOf(assertions: Assertion[], terms: Omit<Terms, 'mocks'>): Contract {
  const read = readPlanFiles({
    contract: { name: PLAN_FILES.contract, bytes: Buffer.from(writeContract(assertions, writeTerms(terms))) },
  });
  const ids = new Set(read.contract?.assertions.map(({ id }) => id));
  const lost = assertions.find(({ id }) => !ids.has(id));
  if (lost) throw new UserError(`"${lost.id}" cannot be an assertion's id. Use one such as VAL-CART-001.`);
  const twice = assertions.find(({ id }, index) => assertions.findIndex((other) => other.id === id) < index);
  if (twice) throw new UserError(`Two assertions have the id ${twice.id}. Give each its own.`);
  refuseProblems(read.problems);
  return assertDefined(read.contract, 'contract');
}

async function addToProject(workspace: Workspace, added: Project, architecture: string | undefined): Promise<Project> {
  const bytes = Buffer.from(addToServices(await textOf(workspace, AGENT_FOLDER.services), added));
  const { project, problems } = readPlanFiles({ services: { name: AGENT_FOLDER.services, bytes } });
  refuseProblems(problems);
  await workspace.writeBytes(AGENT_FOLDER.services, bytes);
  if (architecture) await appendOnce(workspace, AGENT_FOLDER.architecture, architecture);
  return assertDefined(project, 'project');
}
