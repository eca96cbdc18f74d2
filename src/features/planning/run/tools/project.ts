import * as z from 'zod';
import type { Project } from '../../../../core/plan';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { UserError } from '../../../../lib/user-error';
import { cannotFail } from '../../../scope/model/shell/cannot-fail';
import { nextInPlan } from './survey';

export interface ProjectContext extends ToolContext {
  /** Returns the names of the commands that were detected, and not written by the owner. */
  correctableCommands(): Promise<string[]>;
  /** Adds to the project's files under `.agent/`, and returns the updated project. */
  addToProject(project: Project, architecture: string | undefined): Promise<Project>;
}

const command = z.string().optional();

export const project = toolFor<ProjectContext>()({
  name: 'project',
  description: "Add the project's missing commands, services and architecture notes, or correct a detected command.",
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
      planning: { given, replaced: earlier },
    } = context.mission;
    const proposed = Object.entries(input.commands).flatMap(([name, text]) =>
      text?.trim() ? [[name, text] as const] : [],
    );
    const changed = proposed.filter(([name, text]) => (plan.project.commands[name] ?? text) !== text);
    const detected = changed.length > 0 ? await context.correctableCommands() : [];
    const replaced = { ...earlier };
    for (const [name, text] of changed) {
      if (!detected.includes(name)) {
        if (!given.commands.includes(name)) continue;
        throw new UserError(`The project has its own ${name} command, which stays. Leave it out.`);
      }
      if (name !== 'install' && cannotFail(text))
        throw new UserError(`\`${text}\` cannot fail, so it cannot replace the ${name} command.`);
      replaced[name] ??= plan.project.commands[name] ?? '';
    }
    const added = { commands: Object.fromEntries(proposed), services: input.services };
    context.record({
      type: 'project_proposed',
      project: await context.addToProject(added, input.architecture?.trim()),
      replaced: Object.keys(replaced).length > 0 ? replaced : undefined,
    });
    return `The project's setup is recorded. ${nextInPlan(context)}`;
  },
});
