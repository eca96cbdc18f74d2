import * as vscode from 'vscode';
import { openOrPreview } from '../../../hosts/client/files-only-mission';
import { withOpenFileButton } from '../../../hosts/vscode/commands/file-problems';
import { resumeWithProgress } from '../../../hosts/vscode/commands/resume-mission';
import { chooseFolder, repositoryOrOffer } from '../../../hosts/vscode/commands/start-mission';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { describeProblem } from '../../../lib/source-file';
import { plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { ImportReport } from '../model/files/import';

/** The exit code of an import whose plan is copied and has problems. */
const NOT_READY = 2;

export async function importMission(longhaul: Longhaul, given: unknown): Promise<void> {
  const folder = await chooseFolder();
  const repository = folder && (await repositoryOrOffer(longhaul, folder));
  if (!folder || !repository) return;
  const source = given instanceof vscode.Uri ? given : await pickSource(folder.uri);
  if (!source) return;
  const args = ['import', source.fsPath, '--json'];
  const report = JSON.parse(
    await longhaul.control.call(repository.root, args, { answers: [NOT_READY] }),
  ) as ImportReport;
  const left = someOf(
    report.left.map(({ file }) => file),
    5,
    ', ',
    vscode.l10n.t,
  );
  showMessage(
    'info',
    left
      ? vscode.l10n.t(
          'Imported {0} as mission {1}. Left out: {2}.',
          plural(report.taken.length, 'file', vscode.l10n.t),
          report.id,
          left,
        )
      : vscode.l10n.t('Imported {0} as mission {1}.', plural(report.taken.length, 'file', vscode.l10n.t), report.id),
  );
  const resume = async (): Promise<void> => {
    if (!report.ready)
      throw new UserError(
        vscode.l10n.t(
          '{0}\nFix the copy, then run Resume Mission.',
          someOf(report.problems.map(describeProblem), 5, '\n', vscode.l10n.t),
        ),
      );
    await resumeWithProgress(longhaul, await openOrPreview(repository, report.id), {});
  };
  await withOpenFileButton(repository.root, resume());
}

async function pickSource(defaultUri: vscode.Uri): Promise<vscode.Uri | undefined> {
  const title = vscode.l10n.t('Import Mission: a .factory or .agent Folder');
  return (
    await vscode.window.showOpenDialog({ title, defaultUri, canSelectFiles: false, canSelectFolders: true })
  )?.[0];
}
