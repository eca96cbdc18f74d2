import type { Evidence } from '../../../core/evidence';
import { ANY_HOST } from '../../../core/hosts';
import { assertDefined, type Mission, openConversation, openValidation } from '../../../core/mission';
import { secretGlobs } from '../../../core/scope';
import { sections } from '../../../engine/prompt-text';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { saveEvidence } from '../../../platform/store/evidence-files';
import { isLoopback } from '../../../platform/workspace/http/loopback';
import { addressOf } from '../../../platform/workspace/network/upstream';
import type { HttpRequest, HttpResponse } from '../../../platform/workspace/web';
import type { ServiceFault } from '../../../platform/workspace/workspace';
import { termsOf } from '../../planning/model/files/terms';
import { allowedHosts } from '../../scope/model/hosts';
import { recordStart } from '../../scope/run/tracking/record-start';
import { browserOf } from './browser-sessions';
import { describeTrace } from './describe-trace';
import { ShownPages } from './shown-pages';
import type { Prober } from './tools/probe-context';

const TIMEOUT_SECONDS = 60;
const FIRST_PAGE_SECONDS = 15;

type Seen = Partial<Evidence> & { output: string; screenshot?: Uint8Array };

/** Who uses the tools. `topic` names their conversation, to which the browser's session belongs. */
interface Caller {
  role: 'acceptance' | 'development';
  topic: string;
  /** Called before each request or page load. Returns a notice that leads the output. */
  prepare?(port: number, signal: AbortSignal): Promise<string | undefined>;
}

/** Implements the `http` and `browser` tools. The runner records each result as evidence, whatever the model says. */
export function probesFor(context: StepContext, caller: Caller): Prober {
  const { session } = context;
  const { mission, workspace } = session;
  const { role: by, topic } = caller;
  const pages = new ShownPages();
  return {
    async request(request, signal) {
      const url = serviceUrl(mission, by, request.url);
      const notice = await caller.prepare?.(addressOf(new URL(url)).port, signal);
      return observe(context, { by, kind: 'http', command: `${request.method} ${url}`, notice }, async () => {
        const response = await workspace.request({ ...request, url, timeoutSeconds: TIMEOUT_SECONDS }, signal);
        return { status: response.status, seconds: response.seconds, output: describeExchange(request, response) };
      });
    },
    async browse({ url: written, steps, fresh }, signal) {
      if (fresh && !written) throw new UserError('A fresh browser has no page open. Give a url.');
      const browser = browserOf(session);
      if (fresh) await browser.close();
      const open = browser.sessionOf(assertDefined(openConversation(mission, topic), 'open conversation'));
      // A path is relative to the open page, if there is one.
      const isRelative = open.url !== undefined && written?.startsWith('/');
      const url = written ? serviceUrl(mission, by, isRelative ? new URL(written, open.url).href : written) : undefined;
      const address = url ?? open.url;
      if (!address) throw new UserError('No page is open. Give a url.');
      const notice = await caller.prepare?.(addressOf(new URL(address)).port, signal);
      const visit = {
        session: open.id,
        url,
        steps,
        secrets: secretGlobs(mission.options.secrets),
        hosts: hostsFor(context),
      };
      let shown: string | undefined;
      const evidence = await observe(context, { by, kind: 'browser', command: address, notice }, async (id) => {
        const trace = await workspace.browse({ ...visit, timeoutSeconds: TIMEOUT_SECONDS }, signal);
        const { interactions, seconds, screenshot } = trace;
        if (isLoopback(trace.url)) open.url = trace.url;
        const exitCode = trace.steps.some(({ error }) => error) ? 1 : 0;
        // Only proof needs the page as it was before the steps.
        const before = by === 'acceptance' && trace.before !== trace.after ? trace.before : undefined;
        shown = describeTrace({
          ...trace,
          before: before && pages.show(before, `${id} at first`),
          after: pages.show(trace.after, before ? `${id} at the end` : id),
        });
        return { exitCode, interactions, seconds, screenshot, output: describeTrace({ ...trace, before }) };
      });
      return { evidence, shown: shown && (await context.secretLines())(sections(notice, shown)) };
    },
  };
}

/**
 * Returns the structure of a page of the project's only service with a port, or undefined if there is none. It
 * saves Acceptance a request to learn the page's labels, and is no evidence.
 */
export async function firstPage(context: StepContext, path: string, signal: AbortSignal): Promise<string | undefined> {
  const { mission, workspace } = context.session;
  const ports = mission.plan.project.services.flatMap(({ port }) => port ?? []);
  if (ports.length !== 1) return undefined;
  const visit = {
    session: 'first page',
    url: `http://localhost:${ports[0]}${path}`,
    steps: [],
    secrets: [],
    hosts: hostsFor(context),
  };
  try {
    const { after } = await workspace.browse({ ...visit, timeoutSeconds: FIRST_PAGE_SECONDS }, signal);
    return (await context.secretLines())(after);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  } finally {
    await workspace.closeBrowser();
  }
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
  { notice, ...what }: Pick<Evidence, 'by' | 'kind' | 'command'> & { notice?: string },
  look: (id: string) => Promise<Seen>,
): Promise<Evidence> {
  const { session } = context;
  const { mission, workspace, store } = session;
  const validated = what.by === 'development' ? undefined : openValidation(mission)?.snapshot;
  const snapshot = validated ?? (await workspace.snapshot());
  const id = recordStart(session, { by: what.by, command: what.command, snapshot, confined: true, probe: true });
  const { output, screenshot, ...seen } = await look(id).catch((error: unknown): Seen => {
    if (error instanceof UserError) return { exitCode: 1, output: error.message };
    throw error;
  });
  const evidence = { id, ...what, exitCode: 0, timedOut: false, seconds: 0, snapshot, tainted: false, ...seen };
  saveEvidence(store, id, 'txt', (await context.secretLines())(sections(notice, output)));
  if (screenshot) saveEvidence(store, id, 'png', screenshot);
  session.record({ type: 'evidence_recorded', evidence });
  return evidence;
}

/**
 * Resolves a URL that a model wrote. If the project declares its ports, Acceptance is refused any other as a possible
 * mock, unless the plan allows mocks.
 */
function serviceUrl(mission: Mission, role: Caller['role'], written: string): string {
  const ports = mission.plan.project.services.flatMap(({ port }) => port ?? []);
  const isPath = written.startsWith('/') && ports.length === 1;
  const text = isPath ? `http://localhost:${ports[0]}${written}` : written.replace(/^(?![a-z]+:\/\/)/i, 'http://');
  if ((written.startsWith('/') && !isPath) || !URL.canParse(text))
    throw new UserError(`"${written}" is no URL. Give one such as http://localhost:3000/path.`);
  const { href: url, protocol } = new URL(text);
  if (protocol === 'file:')
    throw new UserError('A file cannot be opened. Try the page as a server gives it, over http.');
  const port = addressOf(new URL(url)).port;
  if (role === 'development' || ports.length === 0 || ports.includes(port) || termsOf(mission.plan).mocks) return url;
  throw new UserError(`Port ${port} is not one of the project's services, which are on ${ports.join(', ')}.`);
}

function hostsFor({ session, sandbox }: StepContext): string[] {
  return sandbox === null ? [ANY_HOST] : allowedHosts(session.mission);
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
