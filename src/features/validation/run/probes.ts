import type { Evidence } from '../../../core/evidence';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { saveEvidence } from '../../../platform/store/evidence-files';
import type { BrowserTrace, HttpRequest, HttpResponse, ServiceFault } from '../../../platform/workspace/workspace';
import { termsOf } from '../../planning/model/files/terms';
import type { Prober } from './tools/probe-context';

const TIMEOUT_SECONDS = 60;

type Seen = Partial<Evidence> & { output: string; screenshot?: Uint8Array };

/** Implements the `http` and `browser` tools. The runner records each result as evidence, whatever the model says. */
export function probesFor(context: StepContext): Prober {
  const { workspace } = context.session;
  return {
    request(request, signal) {
      const url = serviceUrl(context, request.url);
      return observe(context, { by: 'acceptance', kind: 'http', command: `${request.method} ${url}` }, async () => {
        const response = await workspace.request({ ...request, url, timeoutSeconds: TIMEOUT_SECONDS }, signal);
        return { status: response.status, seconds: response.seconds, output: describeExchange(request, response) };
      });
    },
    browse(visit, signal) {
      const url = serviceUrl(context, visit.url);
      return observe(context, { by: 'acceptance', kind: 'browser', command: url }, async () => {
        const trace = await workspace.browse({ ...visit, url, timeoutSeconds: TIMEOUT_SECONDS }, signal);
        const { interactions, seconds, screenshot } = trace;
        const exitCode = trace.steps.some(({ error }) => error) ? 1 : 0;
        return { exitCode, interactions, seconds, screenshot, output: describeTrace(trace) };
      });
    },
  };
}

/** Records failing evidence for a command that could not run, because a service that it needs did not start. */
export function recordFault(
  context: StepContext,
  command: string,
  { message, output }: ServiceFault,
): Promise<Evidence> {
  const seen = { exitCode: 1, missing: true, faults: [message], output: `${message}\n${output}` };
  return observe(context, { by: 'runner', kind: 'command', command }, () => Promise.resolve(seen));
}

async function observe(
  context: StepContext,
  what: Pick<Evidence, 'by' | 'kind' | 'command'>,
  look: () => Promise<Seen>,
): Promise<Evidence> {
  const { session } = context;
  const { mission, workspace, store } = session;
  const snapshot = await workspace.snapshot();
  const id = `E${mission.jobs.commandsStarted + 1}`;
  session.record({
    type: 'command_started',
    id,
    by: what.by,
    command: what.command,
    snapshot,
    confined: true,
    probe: true,
  });
  const { output, screenshot, ...seen } = await look().catch((error: unknown): Seen => {
    if (error instanceof UserError) return { exitCode: 1, output: error.message };
    throw error;
  });
  const evidence = { id, ...what, exitCode: 0, timedOut: false, seconds: 0, snapshot, tainted: false, ...seen };
  saveEvidence(store, id, 'txt', (await context.secretLines())(output));
  if (screenshot) saveEvidence(store, id, 'png', screenshot);
  session.record({ type: 'evidence_recorded', evidence });
  return evidence;
}

/**
 * Resolves a URL that a model wrote. If the project declares its ports, any other port is refused as a possible mock,
 * unless the plan allows mocks.
 */
function serviceUrl({ session: { mission } }: StepContext, written: string): string {
  const ports = mission.plan.project.services.flatMap(({ port }) => port ?? []);
  const isPath = written.startsWith('/') && ports.length === 1;
  const text = isPath ? `http://localhost:${ports[0]}${written}` : written.replace(/^(?![a-z]+:\/\/)/i, 'http://');
  if (!URL.canParse(text)) throw new UserError(`"${written}" is no URL. Give one such as http://localhost:3000/path.`);
  const url = new URL(text);
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  if (ports.length === 0 || ports.includes(port) || termsOf(mission.plan).mocks) return url.href;
  throw new UserError(`Port ${port} is not one of the project's services, which are on ${ports.join(', ')}.`);
}

function describeExchange(
  request: Omit<HttpRequest, 'timeoutSeconds'>,
  { status, headers, body, shape }: HttpResponse,
): string {
  const lines = (all: Record<string, string> = {}): string[] =>
    Object.entries(all).map(([name, value]) => `${name}: ${value}`);
  const sent = [`${request.method} ${request.url}`, ...lines(request.headers), ...(request.body?.split('\n') ?? [])];
  return [
    ...sent.map((line) => `> ${line}`),
    `Status: ${status}`,
    ...lines(headers),
    ...(shape ? [`JSON shape: ${shape}`] : []),
    '',
    body,
  ].join('\n');
}

function describeTrace({ steps, before, after, url, problems }: BrowserTrace): string {
  const trace = steps.map(({ text, error }, index) => `${index + 1}. ${text}${error ? ` FAILED: ${error}` : ''}`);
  const parts = [
    steps.length > 0 && `The page at first:\n${before}`,
    steps.length > 0 && `Steps:\n${trace.join('\n')}`,
    problems.length > 0 && `Errors in the page:\n${problems.join('\n')}`,
    `The page ${steps.length > 0 ? 'at the end, ' : ''}at ${url}:\n${after}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}
