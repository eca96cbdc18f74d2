import { statSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CONTAINERS } from '../../../core/hosts';
import { replacePath } from '../../../lib/paths';
import { UserError } from '../../../lib/user-error';
import { removeFolder } from '../branches/linked-worktree';
import { NOTHING_PRIVATE } from '../commands/home/private-folders';
import { type PrivateHome, privateHome } from '../commands/home/private-home';
import { writableFolders } from '../commands/home/writable-folders';
import { ProcessRegistry } from '../commands/process-registry';
import { type CommandContext, runCommand, withoutFolder } from '../commands/run';
import { findSandbox, prefixFor, type Sandbox } from '../commands/sandbox';
import { type Rule, secretSelector } from '../commands/sandbox-rules';
import { projectMask } from '../credentials/env-files';
import { withhold, type Withholding } from '../credentials/withhold';
import { attempt } from '../files/attempt';
import { contains } from '../files/paths';
import { lstatOf, readableOf } from '../files/raw-paths';
import { hiddenPorts } from '../network/close-network';
import { HostFilter, type NetworkRule } from '../network/host-filter';
import { once } from '../queue';
import type { Repository } from '../repository';
import { SERVICE_WAIT_SECONDS, Services } from '../services/services';
import type { CheckoutRequest, Command, CommandResult } from '../workspace';
import type { Checkout } from './checkout';
import { checkoutEnvironment, checkoutRules, type Layout } from './confine';
import { runContained } from './contained-builds';
import { lockFolders } from './folders';
import { readHistory } from './git-folder';
import { type IgnoredSource, namedFiles, presentIgnored } from './ignored-source';
import { isNodePackage } from './included-files';
import { recordingHome, resetHome } from './installed-home';
import { PRINT_SITE_FOLDERS, refuseOutsideImports } from './python-environment';
import { readFiles } from './read-files';
import { restoreBuild, saveBuild } from './saved-builds';
import { savedIgnored } from './saved-copy';
import { sweep } from './sweep';
import { Switcher } from './switcher';
import { writeScratch } from './write-scratch';

const INSTALL_SECONDS = 1800;

export interface CheckoutOptions extends CheckoutRequest {
  /** The snapshot store that holds the trees. */
  snapshotDir: string;
  /** The API keys. They are removed from each command's environment and masked in every result. */
  secrets: string[];
  /** Called if all of the repository's checkouts are taken. `openCheckout` then waits, until `signal` aborts. */
  onWait?: (pid: number) => void;
  signal?: AbortSignal;
}

export interface LocalCheckout extends Checkout {
  /** Returns how to launch a command in the checkout, or its result if its working folder is missing. */
  launchOf<Wanted extends Pick<Command, 'command' | 'cwd' | 'env' | 'hidden' | 'hosts'>>(
    command: Wanted,
    adjust?: (rules: Rule[]) => Rule[],
  ): Promise<(Wanted & CommandContext) | CommandResult>;
}

/** Opens a checkout of the repository, and holds it until `close`. Its files are undefined until the first `switchTo`. */
export async function openCheckout(repository: Repository, options: CheckoutOptions): Promise<LocalCheckout> {
  const { snapshotDir, install, secrets } = options;
  const [sandbox, history, named] = await Promise.all([
    sandboxFor(options.sandbox),
    readHistory(repository),
    options.ignored ? [] : namedFiles(repository.root, options),
  ]);
  const readIgnored = (): IgnoredSource =>
    options.ignored ? savedIgnored(snapshotDir) : presentIgnored(repository.root, named);
  let ignored = readIgnored();
  const temporaryParent = await realpath(tmpdir());
  const { release, ...folders } = await lockFolders(repository, options);
  const temporary = await mkdtemp(join(temporaryParent, 'lh-')).catch((error: unknown) => {
    release();
    throw error;
  });
  const root = 'name' in sandbox && process.platform === 'linux' ? repository.root : folders.files;
  const layout: Layout = { repository, folders, snapshotDir, root, temporary };
  const mask = projectMask(repository, secrets);
  const registry = new ProcessRegistry(join(folders.records, 'processes'));
  await registry.endAbandoned();
  const emptyFile = join(folders.records, 'empty');
  await writeFile(emptyFile, '');

  const prefixOf = (cwd: string, hidden: string[], privateRules: Rule[]): string[] => {
    const copied = hidden.length > 0 ? [...ignored.files.keys()].filter((path) => !isNodePackage(path)) : [];
    const secret = copied.map(readableOf).filter(secretSelector(hidden));
    return prefixFor(checkoutRules(layout, secret, privateRules), join(root, cwd), emptyFile);
  };
  const homeOf = (withheld: Withholding): Promise<PrivateHome> => {
    const writable = writableFolders(repository.root, options.allowWrite);
    return privateHome({ repository, folder: folders.home, writable, withheld });
  };
  const learnt = new Set<string>();
  const networkFor = (more: string[] = []): NetworkRule | undefined =>
    'name' in sandbox
      ? {
          root: repository.root,
          hosts: [...(options.hosts ?? []), ...learnt, ...more],
          checkout: { repository, folder: folders.files },
        }
      : undefined;
  const access = { allowed: options.allowSecrets ?? [], install: install?.command };
  const contextFor = async (
    wanted: Pick<Command, 'command' | 'cwd' | 'env' | 'hidden' | 'hosts'>,
    adjust = (rules: Rule[]): Rule[] => rules,
  ): Promise<CommandContext> => {
    const { command, cwd = '', env, hidden = [] } = wanted;
    const withheld = withhold(repository, secrets, { command, access });
    const home = 'name' in sandbox ? await homeOf(withheld) : NOTHING_PRIVATE;
    return {
      prefix: 'name' in sandbox ? prefixOf(cwd, hidden, adjust(home.rules)) : [],
      cwd: join(folders.files, cwd),
      env: {
        ...home.redirect(checkoutEnvironment(layout, withheld.env)),
        // `uv run` would otherwise try the install that the caller left out because it cannot run.
        ...(ignored.isAll && !install && { UV_NO_SYNC: '1' }),
        ...options.env,
        ...env,
      },
      mask: withheld.mask,
      registry,
      network: networkFor(wanted.hosts),
    };
  };
  const launchOf: LocalCheckout['launchOf'] = async (wanted, adjust) => {
    const { command, cwd = '' } = wanted;
    const folder = join(folders.files, cwd);
    if (!contains(folders.files, folder) || !attempt(() => statSync(folder))?.isDirectory()) return withoutFolder(cwd);
    return { ...wanted, ...(await contextFor(wanted, adjust)), command: replacePath(command, repository.root, root) };
  };
  const run: Checkout['run'] = async (command, signal) => {
    const launch = await launchOf(command);
    return 'output' in launch ? launch : runCommand(launch, signal);
  };
  const runInstall = async (command: string, signal: AbortSignal): Promise<CommandResult> => {
    // The switcher may have added steps of its own to the project's command.
    access.install = command;
    const launch = await launchOf({ command, timeoutSeconds: install?.timeoutSeconds ?? INSTALL_SECONDS });
    if ('output' in launch) return launch;
    const network = launch.network && { ...launch.network, isLearning: install?.learnsHosts };
    return runCommand({ ...launch, network }, signal);
  };
  const services = new Services();
  const switcher = new Switcher(layout, {
    history,
    base: options.base,
    install: install?.command,
    mayReach(host) {
      const network = networkFor();
      return !network || !!install?.learnsHosts || new HostFilter(network).mayReach(host);
    },
    runInstall: (command, signal) => recordingHome(folders, () => runInstall(command, signal)),
  });
  /** For each build since the switch, whether its effects are known to be inside the checkout. */
  let contained: boolean[] = [];
  const runBuild: Checkout['runBuild'] = async (command, signal) => {
    const rule = networkFor();
    const filter = rule && process.platform === 'linux' ? new HostFilter(rule) : undefined;
    const isObservable = filter && !filter.isOpen && !filter.allowed.includes(CONTAINERS);
    const build = { layout, switched: switcher.switched, isFirst: contained.length === 0 };
    const { result, isContained } = isObservable
      ? await runContained({ ...build, launchOf: (adjust) => launchOf(command, adjust) }, signal)
      : { result: await run(command, signal), isContained: false };
    contained.push(isContained);
    return result;
  };
  const checkPython = once(async () => {
    const { output } = await run(
      { command: PRINT_SITE_FOLDERS, cwd: '.git', timeoutSeconds: 60 },
      new AbortController().signal,
    );
    refuseOutsideImports(layout, output.split(/\r?\n/));
  });

  return {
    root,
    scratch: folders.scratch,
    sandbox,
    launchOf,
    run,
    runBuild,
    changedFiles: () => switcher.changedFiles(),
    async saveBuild(name) {
      if (contained.every(Boolean)) await saveBuild(layout, switcher.switched, name);
    },
    restoreBuild: (name) => restoreBuild(layout, name),
    startServices: (wanted, signal) =>
      services.start(
        { services: wanted, waitSeconds: SERVICE_WAIT_SECONDS },
        (command) => contextFor({ command }),
        signal,
      ),
    stopServices: () => services.stop(),
    async portsOfOtherTrees() {
      const network = networkFor();
      return network ? hiddenPorts(network) : [];
    },
    async switchTo(tree, signal) {
      signal.throwIfAborted();
      await services.stop();
      for (const folder of [folders.scratch, temporary]) await empty(folder);
      resetHome(folders);
      contained = [];
      ignored = readIgnored();
      const result = await switcher.switchTo(tree, ignored, signal);
      if (switcher.usesOutsidePython) await checkPython();
      const { refused, reached } = switcher.hosts ?? result ?? {};
      const hosts = { refused, reached: install?.learnsHosts ? reached : undefined };
      for (const host of hosts.reached ?? []) learnt.add(host);
      return { ...(result && { install: result }), ...((hosts.refused ?? hosts.reached) && { hosts }) };
    },
    readFiles: (glob) => Promise.resolve().then(() => readFiles(folders, glob, mask)),
    writeScratch: (name, text) => writeScratch(folders.scratch, name, text),
    close: () =>
      services
        .stop()
        .then(() => removeFolder(temporary))
        .finally(release),
  };
}

async function sandboxFor(mode: CheckoutOptions['sandbox']): Promise<Sandbox> {
  const sandbox = mode === 'off' ? { missing: 'The sandbox is turned off.' } : await findSandbox();
  if (mode === 'required' && 'missing' in sandbox) throw new UserError(`A sandbox is required. ${sandbox.missing}`);
  return sandbox;
}

async function empty(folder: string): Promise<void> {
  if (!lstatOf(folder, '')?.isDirectory()) await removeFolder(folder);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  sweep(folder, { tracked: new Set(), stamps: new Map() });
}
