import * as vscode from 'vscode';
import { COMMAND } from '../../core/editor-command-ids';
import type { Screen } from './services';

/**
 * Each `import()` under `editor/` is a part of the bundle that is loaded on need. The services, which follow and show a
 * mission, come as soon as this has returned. The commands' code comes with the first command.
 */
export async function activate(context: vscode.ExtensionContext): Promise<Screen> {
  const starting = import('./services').then(({ startServices }) => startServices(context));
  const register = (id: string): vscode.Disposable =>
    vscode.commands.registerCommand(id, async (argument: unknown, selection: unknown) => {
      const [{ longhaul }, { runCommand }] = await Promise.all([starting, import('./commands/run')]);
      await runCommand(longhaul, id, argument, selection);
    });
  context.subscriptions.push(...Object.values(COMMAND).map(register));
  return (await starting).screen;
}
