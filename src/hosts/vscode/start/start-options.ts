import * as vscode from 'vscode';
import { Options } from '../../../core/options';
import { ActionableError } from '../ui/actionable-error';

const NAMES = ['contextWindow', 'compactTokens', 'compactShare', 'keepAwake'] as const;

/** Returns only the options that the user has set, so that `.agent/config.yaml` decides the rest. */
export function startOptions(folder: vscode.Uri): Partial<Options> {
  const configuration = vscode.workspace.getConfiguration('longhaul', folder);
  const options: Partial<Options> = {};
  for (const name of NAMES) {
    const set = configuration.inspect(name);
    const value = set?.workspaceFolderValue ?? set?.workspaceValue ?? set?.globalValue ?? undefined;
    if (value === undefined) continue;
    const { error } = Options.shape[name].safeParse(value);
    if (error) {
      throw new ActionableError(
        vscode.l10n.t(
          'The setting longhaul.{0} cannot be {1}. {2}.',
          name,
          JSON.stringify(value),
          error.issues[0]?.message ?? '',
        ),
        [
          {
            title: vscode.l10n.t('Open Setting'),
            command: 'workbench.action.openSettings',
            args: [`longhaul.${name}`],
          },
        ],
      );
    }
    Object.assign(options, { [name]: value });
  }
  return options;
}
