import { AGENT_FOLDER, PLAN_FILES } from '../../../core/agent-folder';
import { assertDefined } from '../../../core/mission';
import type { Assertion, Contract, Project } from '../../../core/plan';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Tool } from '../../../engine/agent/tool';
import { textOf } from '../../../engine/project-files';
import { type RoleSpec, takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import { read } from '../../../engine/tools/read';
import { search } from '../../../engine/tools/search';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { UserError } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { shell, type ShellContext } from '../../scope/run/tools/shell';
import { stop } from '../../scope/run/tools/stop';
import { writeContract } from '../model/files/contract';
import { readPlanFiles } from '../model/files/plan-files';
import { refuseProblems } from '../model/files/read-plan';
import { type Drop, type Terms, writeDrop, writeTerms } from '../model/files/terms';
import { addToServices } from '../model/files/write-services';
import { earlierAssertions, refuseUnknownDrops, withEarlier } from '../model/follow-up';
import { withRequirements } from '../model/imported/merge';
import { correctableCommands } from './correctable-commands';
import { appendOnce } from './draft-agent-folder';
import master from './master.md';
import { planningBrief } from './planning-brief';
import { ask } from './tools/ask';
import { contract, type ContractContext, importedContract } from './tools/contract';
import { features, importedFeatures } from './tools/features';
import { project, type ProjectContext } from './tools/project';
import { propose, type ProposeContext } from './tools/propose';
import { survey } from './tools/survey';

/** Master's shell. `close` stops its jobs, and gives up its checkout until the next command. */
export interface PlanningShell extends Omit<ShellContext, keyof ToolContext> {
  close(): Promise<void>;
}

/** The tools and context that other features supply for Master's planning. */
export interface PlanningAids extends Pick<ProposeContext, 'rehearse'> {
  /** Tools for research, such as recalling records and delegating questions. */
  tools: Tool<ToolContext>[];
  /** Returns the mission's notes, for the brief. */
  notes(): string;
  lateMessages: () => PendingMessage[];
  shell: PlanningShell;
}

/** Lets Master work on the plan until it asks the owner a question or proposes the plan. */
export async function plan(context: StepContext, aids: PlanningAids, signal: AbortSignal): Promise<void> {
  const { mission, workspace, home } = context.session;
  const revision = mission.instructions.filter(({ kind }) => kind === 'plan_comment').length;
  const toolContext = {
    ...toolContextFor(context, 'master'),
    ...aids.shell,
    async rehearse(signal: AbortSignal) {
      // The rehearsal then gets the same checkout, with its packages installed.
      await aids.shell.close();
      return aids.rehearse(signal);
    },
    files: () => workspace.files(),
    correctableCommands: () => correctableCommands(mission, home),
    writeContract(assertions: Assertion[], terms: Omit<Terms, 'mocks'>, drops: Drop[]) {
      const earlier = earlierAssertions(mission);
      refuseUnknownDrops(drops, earlier);
      const { imported } = mission.planning;
      const all = imported ? withRequirements(imported, assertions, mission.plan.contract.assertions) : assertions;
      const own = contractOf(all, [...writeTerms(terms), ...drops.map(writeDrop)]);
      return withEarlier(own, mission.plan.goal, earlier);
    },
    addToProject: (added: Project, architecture: string | undefined) => addToProject(home, added, architecture),
  };
  const brief = {
    key: `plan:${revision}`,
    text: async () => planningBrief(mission, await workspace.files(), aids.notes()),
  };
  // With no sandbox, a command that a model wrote runs only once a person has approved the plan.
  const shellTools = context.sandbox !== null || mission.options.yes ? [shell, stop] : [];
  const spec: RoleSpec<ContractContext & ProjectContext & ProposeContext & ShellContext> = {
    role: 'master',
    prompt: master,
    tools: [
      read,
      search,
      ...shellTools,
      ...aids.tools,
      survey,
      ask,
      ...(mission.planning.imported ? [importedContract, importedFeatures] : [contract, features]),
      project,
      propose,
    ],
    reminder: 'The plan is made with survey, contract, features and propose. The owner is reached only with ask.',
  };
  await takeTurn(
    context,
    { spec, context: toolContext, topic: 'plan', briefs: [brief], lateMessages: aids.lateMessages },
    signal,
  ).finally(() => aids.shell.close());
}

/** Writes the contract as Markdown and parses it back, because the plan is approved from its files. */
function contractOf(assertions: Assertion[], terms: string[]): Contract {
  const parsed = readPlanFiles({
    contract: { name: PLAN_FILES.contract, bytes: Buffer.from(writeContract(assertions, terms)) },
  });
  if (assertions.length === 0) throw new UserError('The contract needs at least one assertion.');
  const ids = new Set(parsed.contract?.assertions.map(({ id }) => id));
  const lost = assertions.find(({ id }) => !ids.has(id));
  if (lost) throw new UserError(`"${lost.id}" cannot be an assertion's id. Use one such as VAL-CART-001.`);
  const twice = assertions.find(({ id }, index) => assertions.findIndex((other) => other.id === id) < index);
  if (twice) throw new UserError(`Two assertions have the id ${twice.id}. Give each its own.`);
  refuseProblems(parsed.problems);
  return assertDefined(parsed.contract, 'contract');
}

async function addToProject(workspace: Workspace, added: Project, architecture: string | undefined): Promise<Project> {
  const bytes = Buffer.from(addToServices(await textOf(workspace, AGENT_FOLDER.services), added));
  const parsed = readPlanFiles({ services: { name: AGENT_FOLDER.services, bytes } });
  refuseProblems(parsed.problems);
  await workspace.writeBytes(AGENT_FOLDER.services, bytes);
  if (architecture) await appendOnce(workspace, AGENT_FOLDER.architecture, architecture);
  return assertDefined(parsed.project, 'project');
}
