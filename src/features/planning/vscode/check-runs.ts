import * as vscode from 'vscode';
import * as z from 'zod';
import { describeDuration } from '../../../core/figures';
import type { MissionView } from '../../../hosts/client/mission-view';
import type { MissionControl } from '../../../hosts/vscode/mission/control';
import { detailUri } from '../../../hosts/vscode/documents/detail-documents';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { excerpt } from '../../../lib/text';

/** The output is limited because it is encoded in its document's URI. */
const MAX_OUTPUT = 30_000;

/** What `longhaul try --json` prints. */
export const TryOutput = z.object({
  command: z.string(),
  passed: z.boolean(),
  exitCode: z.number(),
  timedOut: z.boolean(),
  output: z.string(),
  seconds: z.number(),
});

export type CheckRun = 'running' | { command: string; passed: boolean; output: vscode.Uri };

/** The checks that the owner has run by hand in this window. They are not evidence, and the mission is not told. */
export class CheckRuns implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly checkRuns = new Map<string, CheckRun>();
  private readonly ending = new AbortController();

  constructor(private readonly control: MissionControl) {}

  of({ store }: MissionView, id: string): CheckRun | undefined {
    return this.checkRuns.get(`${store.folder}\n${id}`);
  }

  /** Runs an assertion's check as written in the text `contract`, and shows its output. */
  async run(view: MissionView, id: string, contract: string): Promise<void> {
    if (this.of(view, id) === 'running') return;
    const title = vscode.l10n.t('Running the check of {0}', plain(id));
    const cancel = new AbortController();
    let checkRun: CheckRun | undefined;
    this.set(view, id, 'running');
    try {
      const progress = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
      const printed = await vscode.window.withProgress(progress, (_, token) => {
        token.onCancellationRequested(() => cancel.abort());
        const args = ['try', '--json', '--mission', view.store.id, '--contract', '-', '--', id];
        const signal = AbortSignal.any([cancel.signal, this.ending.signal]);
        return this.control.call(view.repository.root, args, { input: contract, answers: [1], signal });
      });
      const result = TryOutput.parse(JSON.parse(printed));
      checkRun = { ...result, output: detailUri(undefined, { kind: 'text', id, text: reportOf(id, result) }) };
      await vscode.window.showTextDocument(checkRun.output, BESIDE);
    } catch (error) {
      if (!cancel.signal.aborted) throw error;
    } finally {
      this.set(view, id, checkRun);
    }
  }

  dispose(): void {
    this.ending.abort();
    this.changed.dispose();
  }

  private set({ store }: MissionView, id: string, checkRun: CheckRun | undefined): void {
    if (checkRun) this.checkRuns.set(`${store.folder}\n${id}`, checkRun);
    else this.checkRuns.delete(`${store.folder}\n${id}`);
    this.changed.fire();
  }
}

export const BESIDE = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: true };

function reportOf(
  id: string,
  { command, passed, exitCode, timedOut, output, seconds }: z.infer<typeof TryOutput>,
): string {
  const time = describeDuration(seconds, vscode.l10n.t);
  return [
    passed ? vscode.l10n.t('{0} passes on this tree.', id) : vscode.l10n.t('{0} fails on this tree.', id),
    `$ ${command}\n${excerpt(output, MAX_OUTPUT, (count) => vscode.l10n.t('[{0} characters left out]', count))}`.trimEnd(),
    timedOut
      ? vscode.l10n.t('It was ended at its deadline, after {0}.', time)
      : vscode.l10n.t('It exited with {0} after {1}.', exitCode, time),
    vscode.l10n.t('This run was yours. It is no evidence, and changes no verdict.'),
  ].join('\n\n');
}
