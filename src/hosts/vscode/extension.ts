import * as vscode from 'vscode';
import { COMMAND } from '../../core/editor-command-ids';
import type { Screen } from './services';

/**
 * Registers the commands and starts the services, which follow and show a mission. Each `import()` loads a separate part
 * of the bundle: the services at once, and the commands' code when the first command runs.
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
