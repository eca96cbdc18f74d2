import type { Role, ToolSpec } from '../../../core/conversation';
import type { Tool } from '../../../engine/agent/tool';
import type { StepContext } from '../../../engine/step-context';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { DEVELOPMENT_TOPIC } from '../../context/schema/state';
import { probesFor } from '../../validation/run/probes';
import { browser } from '../../validation/run/tools/browser';
import { http } from '../../validation/run/tools/http';
import type { ProbeContext } from '../../validation/run/tools/probe-context';
import { startServicesFor } from './service-jobs';
import { webPartsOf } from './web-parts';

const STARTS_SERVICES = ' The declared services are started for you. Start any other server with shell.';

/** Gives Development `http` and `browser` where the plan has a use for them, since each costs tokens on every request. */
export function developmentProbes(context: StepContext, role: Role, listed?: ToolSpec[]): Tool<ToolContext>[] {
  if (role !== 'development') return [];
  const { plan, runner } = context.session.mission;
  const { hasServer, hasPages } = webPartsOf(plan);
  const useful = [...(hasServer ? [http] : []), ...(hasPages && runner?.browser ? [browser] : [])];
  const tools = listed ? [http, browser].filter(({ name }) => listed.some((each) => each.name === name)) : useful;
  const prober = probesFor(context, {
    role,
    topic: DEVELOPMENT_TOPIC,
    prepare: (port, signal) => startServicesFor(context, port, signal),
  });
  return tools.map((tool: Tool<ProbeContext>) => ({
    ...tool,
    description: tool.description + (plan.project.services.length > 0 ? STARTS_SERVICES : ''),
    run: (input, toolContext, signal) => tool.run(input, { ...toolContext, ...prober }, signal),
  }));
}
