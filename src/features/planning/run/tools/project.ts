import * as z from 'zod';
import type { Project } from '../../../../core/plan';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { UserError } from '../../../../lib/user-error';
import { nextInPlan } from './survey';

export interface ProjectContext extends ToolContext {
  /** Adds to the project's files under `.agent/`, and returns the updated project. */
  addToProject(project: Project, architecture: string | undefined): Promise<Project>;
}

const command = z.string().optional();

export const project = toolFor<ProjectContext>()({
  name: 'project',
  description:
    'For a new project, or one whose commands are missing: propose its commands, services and architecture notes.',
  input: z.object({
    commands: z
      .object({ install: command, build: command, typecheck: command, lint: command, test: command })
      .default({}),
    services: z
      .array(
        z.object({
          name: z.string().min(1),
          start: z.string().min(1),
          healthcheck: command,
          port: z.coerce.number().int().min(1).max(65_535).optional(),
          dependsOn: z.array(z.string()).default([]),
        }),
      )
      .default([]),
    architecture: z.string().optional().describe('Markdown: the parts, the folders and the rules between them'),
  }),
  async run(input, context) {
    const {
      plan,
      planning: { given },
    } = context.mission;
    const proposed = Object.entries(input.commands).flatMap(([name, text]) =>
      text?.trim() ? [[name, text] as const] : [],
    );
    const taken = proposed.find(
      ([name, text]) => given.commands.includes(name) && plan.project.commands[name] !== text,
    );
    if (taken) throw new UserError(`The project has its own ${taken[0]} command, which stays. Leave it out.`);
    const added = { commands: Object.fromEntries(proposed), services: input.services };
    context.record({
      type: 'project_proposed',
      project: await context.addToProject(added, input.architecture?.trim()),
    });
    return `The project's setup is recorded. ${nextInPlan(context)}`;
  },
});
