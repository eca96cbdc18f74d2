import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import { callCli } from '../../../hosts/client/cli-process';
import { describeProblem, type Problem } from '../../../lib/source-file';
import { oneLine } from '../../../lib/text';
import { describeOverview, type PlanOverview } from '../model/imported/parts';
import { lensesAt, withIcon } from './lenses';

const FILES = [
  '**/specs/*/{spec,requirements,bugfix,design,plan,tasks}.md',
  '**/openspec/changes/*/{proposal,design,tasks}.md',
  '**/openspec/changes/*/specs/**/spec.md',
  '**/.taskmaster/tasks/tasks.json',
  '**/prd.json',
  '**/{prd,PRD}*.{md,txt}',
  '**/*[-_]{prd,PRD}.{md,txt}',
].map((pattern) => ({ scheme: 'file', pattern }));
/** The exit code of a check that found problems. */
const NOT_READY = 2;

interface Checked {
  plan?: PlanOverview;
  problems: Problem[];
}

/** Offers to start a mission from another tool's plan, above each of its files, and says what the CLI reads there. */
export class ImportedPlanLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  /** The CLI reads the saved files, so its answer holds while the owner types. */
  private readonly checked = new Map<string, Promise<Checked | undefined>>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly script: string) {
    const forget = (document: vscode.TextDocument): void => {
      if (document.isDirty || !vscode.languages.match(FILES, document)) return;
      this.checked.clear();
      this.changed.fire();
    };
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.languages.registerCodeLensProvider(FILES, this),
      vscode.workspace.onDidChangeTextDocument(({ document }) => forget(document)),
      vscode.workspace.onDidCloseTextDocument(forget),
    );
  }

  async provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    // A mission keeps copies of its plan's files.
    if (uri.path.includes('/.agent/missions/')) return [];
    const checking = this.checked.get(uri.fsPath) ?? this.check(uri.fsPath);
    this.checked.set(uri.fsPath, checking);
    const { plan, problems: [problem] = [] } = (await checking) ?? {};
    if (problem) {
      const title = withIcon(
        'error',
        vscode.l10n.t('Longhaul cannot read this plan: {0}', oneLine(describeProblem(problem), 200)),
      );
      return lensesAt(1, [{ title, command: '' }]);
    }
    if (!plan) return [];
    const title = withIcon('play', vscode.l10n.t('Start Longhaul Mission from This Plan'));
    return lensesAt(1, [
      { title, command: COMMAND.startMissionFromPlan, arguments: [uri] },
      { title: describeOverview(plan, vscode.l10n.t), command: '' },
    ]);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private check(file: string): Promise<Checked | undefined> {
    const cli = { script: this.script, folder: dirname(file) };
    return callCli(cli, ['check', '--plan', file, '--json'], { answers: [NOT_READY] }).then(
      (output) => JSON.parse(output) as Checked,
      () => undefined,
    );
  }
}
