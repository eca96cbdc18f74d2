import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '../../../core/plan';
import type { StepContext } from '../../../engine/step-context';
import { outputOf } from '../../../platform/store/evidence-files';
import { checkedPort } from '../../../platform/workspace/services/health';
import { inDependencyOrder, SERVICE_WAIT_SECONDS } from '../../../platform/workspace/services/services';
import { shellContext } from '../../scope/run/shell/agent-command';

/** A job ends with its slice, so this only has to outlast one. */
const JOB_SECONDS = 24 * 3600;
/** How long a job that Development started itself may take to open its port. */
const STARTING_MS = 15_000;
const POLL_MS = 100;
const MAX_OUTPUT = 2000;

/**
 * If `port` is a declared service's, starts the declared services that are not running, and says so. Each is a job of
 * Development's, so the fence, `stop`, `recall` and the handoff treat it like a server that Development started itself.
 */
export async function startServicesFor(
  context: StepContext,
  port: number,
  signal: AbortSignal,
): Promise<string | undefined> {
  await waitForOwnServer(context, port, signal);
  const { services } = context.session.mission.plan.project;
  if (!services.some((service) => portOf(service) === port)) return undefined;
  const absent: Service[] = [];
  for (const service of inDependencyOrder(services)) if (!(await isRunning(context, service))) absent.push(service);
  // A service without a port may have done its work and ended, so it is started only along with another.
  if (absent.every((service) => portOf(service) === undefined)) return undefined;
  const notices: string[] = [];
  for (const service of absent) notices.push(await start(context, service, signal));
  return notices.join('\n');
}

/** A server that Development has only just started may not be listening yet, and must not be started a second time. */
async function waitForOwnServer({ session }: StepContext, port: number, signal: AbortSignal): Promise<void> {
  const { mission, workspace, host } = session;
  const isStarting = (): boolean =>
    [...mission.jobs.openCommands.values()].some(
      ({ by, at }) => by === 'development' && host.now() - Date.parse(at) < STARTING_MS,
    );
  while (isStarting() && !(await workspace.isListening(port))) await sleep(POLL_MS, undefined, { signal });
}

async function isRunning({ session: { mission, workspace } }: StepContext, service: Service): Promise<boolean> {
  const port = portOf(service);
  const hasJob = [...mission.jobs.openCommands.values()].some(({ command }) => command === commandOf(service));
  return hasJob || (port !== undefined && workspace.isListening(port));
}

async function start(context: StepContext, service: Service, signal: AbortSignal): Promise<string> {
  const { mission, workspace, store } = context.session;
  const request = { command: commandOf(service), timeoutSeconds: JOB_SECONDS, wait: Infinity };
  const result = await shellContext(context, 'development').runCommand(request, signal);
  const id = 'job' in result ? result.job : result.evidence.id;
  const port = portOf(service);
  const failure = (what: string): string =>
    `The service "${service.name}" (${id}) ${what}:\n${outputOf(store, id).slice(-MAX_OUTPUT).trimEnd() || '(no output)'}`;
  const deadline = performance.now() + SERVICE_WAIT_SECONDS * 1000;
  while (port !== undefined && !(await workspace.isListening(port))) {
    if (!mission.jobs.openCommands.has(id)) return failure('ended');
    if (performance.now() > deadline) return failure(`is not listening on port ${port}`);
    await sleep(POLL_MS, undefined, { signal });
  }
  return `Started the service "${service.name}" as job ${id}. To restart it after a change, stop the job.`;
}

function commandOf({ start }: Service): string {
  // A line break ends a comment or a here-document, which would otherwise swallow the bracket.
  return /[#\n]/.test(start) ? `(${start}\n) &` : `( ${start} ) &`;
}

function portOf(service: Service): number | undefined {
  return service.port ?? checkedPort(service);
}
