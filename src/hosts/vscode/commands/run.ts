import type { Longhaul } from '../longhaul';
import { showFailure } from '../ui/messages';
import { EDITOR_COMMANDS } from './all-commands';

const BY_ID = new Map(EDITOR_COMMANDS.map(([id, command]) => [`longhaul.${id}`, command]));

/** Runs an editor command, and shows any error that it throws as one notification. */
export async function runCommand(longhaul: Longhaul, id: string, argument: unknown, selection: unknown): Promise<void> {
  try {
    await longhaul.follower.keepShownDuring(() => BY_ID.get(id)?.run(longhaul, argument, selection));
  } catch (error) {
    showFailure(error);
  }
}
