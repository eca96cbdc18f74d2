import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installedAgents } from '../../addons/acp/client';
import { tryAgent } from '../../addons/acp/run/try-agent';
import { agentBehind, type OutsideAgent } from '../../addons/acp/schema/agents';
import { Role } from '../../core/conversation';
import { modelNames, type ModelSettings, readModelSettings, servedModel } from '../../core/models/settings';
import { allowNoSandboxCommand } from '../../core/no-sandbox';
import { type AgentOptions, chosenAgent, DEFAULT_OPTIONS } from '../../core/options';
import { withheldLines } from '../../core/withheld-text';
import { dollars } from '../../core/spending/budget';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { refuseAgent } from '../../features/scope/run/shell/agent-mark';
import { plural } from '../../lib/text';
import { messageOf } from '../../lib/user-error';
import { lookUpModel } from '../../platform/models/catalogue/look-up';
import { endpointOf, type EndpointSettings } from '../../platform/models/endpoint';
import { openModel } from '../../platform/models/open-model';
import { probeModel } from '../../platform/models/probe';
import { findRepository, hasCommits, initRepository, type Repository } from '../../platform/workspace/repository';
import { reachProvider } from '../runner/open-provider';
import { currentFolder, hostWith, repositoryHere } from './environment';
import { allowNoSandboxOn } from './no-sandbox';
import { EXIT, paint, print, printJson, printPainted } from './output';

interface Finding {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

interface DoctorFlags extends AgentOptions {
  json?: boolean;
  machine?: string;
  allowNoSandbox?: boolean;
}

export async function doctor({ json, machine, allowNoSandbox, ...agents }: DoctorFlags): Promise<number> {
  if (allowNoSandbox) {
    const repository = (await findRepository(currentFolder())) ?? standInRepository();
    await refuseAgent(repository);
    const text = await allowNoSandboxOn(repository, machine);
    if (json) printJson({ ok: true, text });
    else print(text);
    return EXIT.success;
  }
  const checks: Finding[] = [];
  for await (const finding of runChecks(machine, agents)) {
    checks.push(finding);
    const colour = ({ ok: 'good', warning: 'asks', failed: 'bad' } as const)[finding.status];
    if (!json)
      printPainted(`${paint(colour, finding.status.padEnd(8))}${paint('plain', `${finding.name}: ${finding.detail}`)}`);
  }
  const ok = checks.every(({ status }) => status !== 'failed');
  if (json) printJson({ ok, checks });
  return ok ? EXIT.success : EXIT.badInput;
}

async function* runChecks(machine: string | undefined, agents: AgentOptions): AsyncGenerator<Finding> {
  let repository = standInRepository();
  yield await finding('git', async () => {
    repository = await repositoryHere();
    return `${repository.root} is a repository${(await hasCommits(repository)) ? '' : ', with no commits yet'}`;
  });
  const provider = await reachProvider(repository, machine, hostWith(undefined).secrets).catch(messageOf);
  if (typeof provider === 'string') yield { name: 'machine', status: 'failed', detail: provider };
  else yield* await checkProvider(provider).finally(() => provider.close());

  let settings: ModelSettings;
  try {
    settings = readModelSettings(process.env, undefined, agents);
  } catch (error) {
    yield { name: 'model', status: 'failed', detail: messageOf(error) };
    const installed = installedAgents().join(', ');
    if (installed) yield { name: 'agent', status: 'warning', detail: `installed, but given no role: ${installed}` };
    return;
  }
  for (const name of new Set([...modelNames(settings), ...(settings.router ? [settings.router] : [])]))
    yield await finding('model', () => tryModel(settings, name));
  for (const name of new Set(Role.options.map((role) => chosenAgent(agents, role) ?? settings.models[role]))) {
    const agent = agentBehind(name);
    if (agent) yield await finding('agent', () => proveAgent(agent, machine ? { repository, machine } : undefined));
  }
}

/** Tests that an agent can call a tool of Longhaul's. On this machine it runs beside an empty repository of its own. */
export async function proveAgent(
  agent: OutsideAgent,
  remote?: { repository: Repository; machine: string },
): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), 'longhaul-doctor-'));
  try {
    const repository = remote?.repository ?? (await initRepository(scratch));
    const provider = await reachProvider(repository, remote?.machine, hostWith(undefined).secrets);
    const program = await tryAgent(provider.workspace(), agent).finally(() => provider.close());
    return `${agent.name}${program ? ` (${program})` : ''} made a tool call`;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Lets the machine be checked from a folder that is in no repository. */
function standInRepository(): Repository {
  const folder = currentFolder();
  return { root: folder, gitDir: `${folder}/.git`, commonDir: `${folder}/.git` };
}

async function checkProvider(provider: WorkspaceProvider): Promise<Finding[]> {
  const workspace = provider.workspace();
  const [sandbox, browser] = await Promise.all([workspace.sandbox(), workspace.browser()]);
  const unattended = (await workspace.allowsNoSandbox())
    ? 'You have allowed that for unattended missions too.'
    : `An unattended mission does not start, unless you run "${allowNoSandboxCommand(provider.link?.name)}".`;
  const findings: Finding[] = [
    'name' in sandbox
      ? { name: 'sandbox', status: 'ok', detail: sandbox.name }
      : {
          name: 'sandbox',
          status: 'warning',
          detail: `commands will run with your rights. ${unattended} ${sandbox.missing}`,
        },
    'name' in browser
      ? { name: 'browser', status: 'ok', detail: browser.name }
      : { name: 'browser', status: 'warning', detail: `assertions about pages cannot be tried: ${browser.missing}` },
  ];
  if ('name' in sandbox && sandbox.cannotCloseNetwork) {
    const detail = `the sandbox cannot close it, so commands run only with --allow-host '*'. ${sandbox.cannotCloseNetwork}`;
    findings.push({ name: 'network', status: 'failed', detail });
  }
  findings.push(
    await finding(
      'credentials',
      async () => withheldLines(await workspace.withheld([]), 'name' in sandbox).join(' ') || 'none found',
    ),
  );
  if (!provider.link) return findings;
  return [
    { name: 'machine', status: 'ok', detail: `${provider.link.name} serves ${provider.repository.root}` },
    ...findings,
  ];
}

async function tryModel(settings: ModelSettings, name: string): Promise<string> {
  const served = { ...servedModel(settings, name), name };
  const tokens = await proveModel(served);
  const { price, window: listed } = lookUpModel(served);
  const unreported = listed
    ? `The catalogue gives it a window of ${plural(listed, 'token')}`
    : 'Its server does not tell its window';
  const window = tokens ? `Its window is ${plural(tokens, 'token')}` : unreported;
  const cost = price
    ? `. Its list price is ${dollars(price.input)} in and ${dollars(price.output)} out, per million tokens`
    : '';
  return `${name} at ${endpointOf(served).address} made a tool call. ${window}${cost}`;
}

/** Tests that the model can call a tool. Returns the size of its context window, if that is known. */
export async function proveModel(served: EndpointSettings): Promise<number | undefined> {
  const model = openModel(served, { ...DEFAULT_OPTIONS, outageSeconds: 20 });
  await probeModel(model, new AbortController().signal);
  return model.window();
}

function finding(name: string, check: () => Promise<string>): Promise<Finding> {
  return check().then(
    (detail) => ({ name, status: 'ok', detail }),
    (error: unknown) => ({ name, status: 'failed', detail: messageOf(error) }),
  );
}
