import { modelNames, type ModelSettings, readModelSettings, servedModel } from '../../core/models/settings';
import { DEFAULT_OPTIONS } from '../../core/options';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { plural } from '../../lib/text';
import { messageOf } from '../../lib/user-error';
import { endpointOf, type EndpointSettings } from '../../platform/models/endpoint';
import { openModel } from '../../platform/models/open-model';
import { probeModel } from '../../platform/models/probe';
import { hasCommits, type Repository } from '../../platform/workspace/repository';
import { reachProvider } from '../runner/open-provider';
import { currentFolder, hostWith, repositoryHere } from './environment';
import { EXIT, paint, printJson, printPainted } from './output';

interface Finding {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

export async function doctor({ json, machine }: { json?: boolean; machine?: string }): Promise<number> {
  const checks: Finding[] = [];
  for await (const finding of runChecks(machine)) {
    checks.push(finding);
    const colour = ({ ok: 'good', warning: 'asks', failed: 'bad' } as const)[finding.status];
    if (!json)
      printPainted(`${paint(colour, finding.status.padEnd(8))}${paint('plain', `${finding.name}: ${finding.detail}`)}`);
  }
  const ok = checks.every(({ status }) => status !== 'failed');
  if (json) printJson({ ok, checks });
  return ok ? EXIT.success : EXIT.badInput;
}

async function* runChecks(machine: string | undefined): AsyncGenerator<Finding> {
  const folder = currentFolder();
  let repository: Repository = { root: folder, gitDir: `${folder}/.git`, commonDir: `${folder}/.git` };
  yield await finding('git', async () => {
    repository = await repositoryHere();
    return `${repository.root} is a repository${(await hasCommits(repository)) ? '' : ', with no commits yet'}`;
  });
  const provider = await reachProvider(repository, machine, hostWith(undefined).secrets).catch(messageOf);
  if (typeof provider === 'string') yield { name: 'machine', status: 'failed', detail: provider };
  else yield* await checkProvider(provider).finally(() => provider.close());

  let settings: ModelSettings;
  try {
    settings = readModelSettings(process.env);
  } catch (error) {
    yield { name: 'model', status: 'failed', detail: messageOf(error) };
    return;
  }
  for (const name of new Set([...modelNames(settings), settings.router ?? settings.models.master]))
    yield await finding('model', () => tryModel(settings, name));
}

async function checkProvider(provider: WorkspaceProvider): Promise<Finding[]> {
  const workspace = provider.workspace();
  const [sandbox, browser] = await Promise.all([workspace.sandbox(), workspace.browser()]);
  const findings: Finding[] = [
    'name' in sandbox
      ? { name: 'sandbox', status: 'ok', detail: sandbox.name }
      : { name: 'sandbox', status: 'warning', detail: `commands will run with your rights: ${sandbox.missing}` },
    'name' in browser
      ? { name: 'browser', status: 'ok', detail: browser.name }
      : { name: 'browser', status: 'warning', detail: `assertions about pages cannot be tried: ${browser.missing}` },
  ];
  if (!provider.link) return findings;
  return [
    { name: 'machine', status: 'ok', detail: `${provider.link.name} serves ${provider.repository.root}` },
    ...findings,
  ];
}

async function tryModel(settings: ModelSettings, name: string): Promise<string> {
  const served = { ...servedModel(settings, name), name };
  const tokens = await proveModel(served);
  const window = tokens ? `Its window is ${plural(tokens, 'token')}` : 'Its server does not tell its window';
  return `${name} at ${endpointOf(served).address} made a tool call. ${window}`;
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
