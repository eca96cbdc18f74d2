import { hostWith } from '../../../hosts/cli/environment';
import { tell } from '../../../hosts/cli/output';
import { sendCommand } from '../../../hosts/client/send-command';
import { plainWorkspace } from '../../../hosts/runner/launch';
import { UserError } from '../../../lib/user-error';
import { missionIds, missionStore } from '../../../platform/store/layout';
import type { Repository } from '../../../platform/workspace/repository';
import type { Workspace } from '../../../platform/workspace/workspace';
import { projectFolder } from '../client/ledger-reader';
import { PitfallView } from '../client/pitfall-view';
import type { Ledger, OpenLedger } from '../model/ledger';
import { changeLedger } from '../run/ledger-journal';
import { importPage, writePage } from '../run/page';
import { updateRules } from '../run/update-rules';
import type { Pitfall } from '../schema/pitfall';

/**
 * Runs `change` under the project journal's lock. Imports PITFALLS.md first, and updates it and the rules afterwards.
 */
export function changeProject<Result>(
  repository: Repository,
  change: (open: OpenLedger, home: Workspace) => Result | Promise<Result>,
  warn: (warning: string) => void = tell,
): Promise<Result> {
  const home = ownersWorkspace(repository);
  return changeLedger(projectFolder(repository.commonDir), hostWith(undefined), async (open) => {
    await importPage(open, home);
    const result = await change(open, home);
    await writePage(open, home);
    (await updateRules(open, home)).forEach(warn);
    return result;
  });
}

/** Returns a workspace that reports each write to the runners as the owner's own edit. */
export function ownersWorkspace(repository: Repository): Workspace {
  const workspace = plainWorkspace(repository);
  const announced =
    <Args extends unknown[], Value>(write: (path: string, ...args: Args) => Promise<Value>) =>
    async (path: string, ...args: Args): Promise<Value> => {
      await announce(repository, path);
      return write(path, ...args);
    };
  return {
    ...workspace,
    write: announced((path, content: string) => workspace.write(path, content)),
    edit: announced((path, edit: { old: string; new: string }) => workspace.edit(path, edit)),
    writeBytes: announced((path, bytes: Uint8Array) => workspace.writeBytes(path, bytes)),
  };
}

/** Tells each runner that the owner is changing this path, so that no agent's command is blamed for it. */
export async function announce({ commonDir }: Repository, path: string): Promise<void> {
  const stores = missionIds(commonDir).map((id) => missionStore(commonDir, id));
  await Promise.allSettled(stores.map((store) => sendCommand(store, { type: 'report_save', path })));
}

export function pitfallIn({ pitfalls }: Ledger, id: string): Pitfall {
  const pitfall = pitfalls.get(id.toUpperCase());
  if (pitfall) return pitfall;
  throw new UserError(`There is no pitfall "${id}". "longhaul pitfalls" lists them.`);
}

export function projectLedger(repository: Repository): Ledger {
  const view = new PitfallView(repository);
  view.refresh();
  return view.ledger;
}
