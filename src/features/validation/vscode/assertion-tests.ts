import * as vscode from 'vscode';
import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import { assertionStatus } from '../../../core/status';
import type { MissionView } from '../../../hosts/client/mission-view';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { messageOf } from '../../../lib/user-error';
import { printable } from '../../../lib/write-markdown';
import { TryOutput } from '../../planning/vscode/check-runs';

/** Shows the contract in the Testing view, with the runner's results, and lets the owner run each check by hand. */
export class AssertionTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController('longhaul', vscode.l10n.t('Longhaul Contract'));
  private readonly runnable = new vscode.TestTag('check');
  private readonly listening: vscode.Disposable;
  private contract = '';
  /** The runner's result that was last shown for each assertion. */
  private readonly published = new Map<string, string>();
  private publishing = Promise.resolve();

  constructor(private readonly longhaul: Pick<Longhaul, 'follower' | 'control'>) {
    const run = (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> =>
      this.run(request, token);
    this.controller.createRunProfile(
      vscode.l10n.t('Run the Check'),
      vscode.TestRunProfileKind.Run,
      run,
      true,
      this.runnable,
    );
    this.listening = longhaul.follower.onDidChange(({ view }) => {
      this.list(view);
      if (view) this.publishing = this.publishing.then(() => this.publish(view)).catch(console.error);
    });
  }

  dispose(): void {
    this.listening.dispose();
    this.controller.dispose();
  }

  private list(view: MissionView | undefined): void {
    const contract = view ? `${view.mission.id}\n${view.mission.plan.contract.text}` : '';
    if (contract === this.contract) return;
    this.contract = contract;
    this.published.clear();
    if (!view) return this.controller.items.replace([]);
    const { id: mission, plan } = view.mission;
    const file = uriIn(view.repository.root, missionFile(mission, PLAN_FILES.contract));
    const lines = plan.contract.text.split('\n');
    const items = plan.contract.assertions.map(({ id, title, check }, index) => {
      const line = Math.max(
        0,
        lines.findIndex((each) => each.includes(id)),
      );
      return Object.assign(this.controller.createTestItem(id, plain(title), file), {
        description: plain(check ? id : vscode.l10n.t('{0}, judged by Acceptance', id)),
        range: new vscode.Range(line, 0, line, 0),
        sortText: String(index).padStart(5, '0'),
        tags: check ? [this.runnable] : [],
      });
    });
    this.controller.items.replace(items);
  }

  private async publish(view: MissionView): Promise<void> {
    const { mission } = view;
    const changed = [...this.controller.items].flatMap(([id, item]) => {
      const status = assertionStatus(mission, id);
      const state =
        status === 'pending' ? undefined : `${status} ${mission.validation.results.get(id)?.evidence.join()}`;
      if (state === this.published.get(id)) return [];
      if (state === undefined) this.published.delete(id);
      else this.published.set(id, state);
      return [{ item, status }];
    });
    const reset = changed.filter(({ status }) => status === 'pending').map(({ item }) => item);
    if (reset.length > 0) this.controller.invalidateTestResults(reset);
    const decided = changed.filter(({ status }) => status !== 'pending');
    if (decided.length === 0) return;
    const { detailText } = await import('../../../hosts/vscode/documents/detail-text');
    const texts = await Promise.all(decided.map(({ item }) => detailText(view, { kind: 'assertion', id: item.id })));
    // The owner did not ask for this run, so it must not open the results or take the focus.
    const request = new vscode.TestRunRequest(
      decided.map(({ item }) => item),
      undefined,
      undefined,
      false,
      true,
    );
    const run = this.controller.createTestRun(request, vscode.l10n.t('Validation'), false);
    for (const [index, { item, status }] of decided.entries()) {
      if (status === 'waived') run.skipped(item);
      else report(run, item, status === 'passed', texts[index] ?? '');
    }
    run.end();
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const { follower, control } = this.longhaul;
    const { repository, mission } = await follower.current();
    const run = this.controller.createTestRun(request);
    const ending = new AbortController();
    token.onCancellationRequested(() => ending.abort());
    const asked = request.include ?? [...this.controller.items].map(([, item]) => item);
    for (const item of asked.filter((each) => each.tags.length > 0 && !request.exclude?.includes(each))) {
      if (token.isCancellationRequested) break;
      run.started(item);
      try {
        const args = ['try', '--json', '--mission', mission.id, '--', item.id];
        const result = TryOutput.parse(
          JSON.parse(await control.call(repository.root, args, { answers: [1], signal: ending.signal })),
        );
        report(run, item, result.passed, `$ ${result.command}\n${result.output}`, result.seconds * 1000);
      } catch (error) {
        if (token.isCancellationRequested) run.skipped(item);
        else run.errored(item, new vscode.TestMessage(messageOf(error)));
      }
    }
    run.end();
  }
}

function report(
  run: vscode.TestRun,
  item: vscode.TestItem,
  passed: boolean,
  text: string,
  milliseconds?: number,
): void {
  const shown = printable(text).slice(-100_000);
  run.appendOutput(`${shown}\n`.replaceAll('\n', '\r\n'), undefined, item);
  if (passed) run.passed(item, milliseconds);
  else run.failed(item, new vscode.TestMessage(shown), milliseconds);
}
