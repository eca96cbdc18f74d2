import * as vscode from 'vscode';
import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import type { Assertion } from '../../../core/plan';
import { assertionStatus } from '../../../core/status';
import { missionsIn, type MissionView } from '../../../hosts/client/mission-view';
import type { Asked } from '../../../hosts/vscode/ui/actions';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { pathIn } from '../../../hosts/vscode/documents/paths';
import { rowIdOf } from '../../../hosts/vscode/views/mission-rows';
import { isSameAssertion, type Reading } from '../model/plan-documents';
import { BESIDE, type CheckRuns } from './check-runs';
import { planDocumentOf, type PlanReadings } from './readings';

const FILES = { scheme: 'file', pattern: `**/.agent/missions/*/{${Object.values(PLAN_FILES).join()}}` };

/** Shows CodeLenses in plan files: the owner's actions at the top, and each assertion's status above it. */
export class PlanLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly follower: MissionFollower,
    private readonly readings: PlanReadings,
    private readonly checkRuns: CheckRuns,
  ) {
    const changes: vscode.Event<unknown>[] = [follower.onDidChange, readings.onDidChange, checkRuns.onDidChange];
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.languages.registerCodeLensProvider(FILES, this),
      ...changes.map((on) => on(() => vscode.workspace.textDocuments.some(planDocumentOf) && this.changed.fire())),
    );
  }

  async provideCodeLenses(document: vscode.TextDocument, token: vscode.CancellationToken): Promise<vscode.CodeLens[]> {
    const { mission: id, path } = planDocumentOf(document) ?? {};
    if (id === undefined) return [];
    const reading = await this.readings.of(document, token);
    const { view } = this.follower;
    if (!reading) return [];
    if (!view || view.store.id !== id || pathIn(view.repository.root, document.uri) !== path)
      return lensesAt(1, await this.switchCommands(document, id));
    const approved = new Map(view.mission.plan.contract.assertions.map((each) => [each.id, each]));
    const assertions = path === missionFile(id, PLAN_FILES.contract) ? reading.assertions : [];
    return [
      ...lensesAt(1, answersTo(view.mission, reading, document.isDirty)),
      ...assertions.flatMap((each) =>
        lensesAt(each.line, [
          statusOf(view.mission, each, approved.get(each.id)),
          ...this.checkCommands(view, each, document),
        ]),
      ),
    ];
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async switchCommands({ uri }: vscode.TextDocument, id: string): Promise<vscode.Command[]> {
    const repository = (await this.follower.repositories.list()).find(
      (each) => pathIn(each.root, uri)?.startsWith(missionFile(id, '')) && missionsIn(each).includes(id),
    );
    const title = withIcon('target', vscode.l10n.t('Switch to this mission'));
    return repository
      ? [{ title, command: COMMAND.switchFolder, arguments: [rowIdOf({ repository, listed: { id } })] }]
      : [];
  }

  private checkCommands(view: MissionView, { id, check }: Assertion, { uri }: vscode.TextDocument): vscode.Command[] {
    if (!check) return [{ title: vscode.l10n.t('Judged by Acceptance'), command: '' }];
    const checkRun = this.checkRuns.of(view, id);
    if (checkRun === 'running') return [{ title: withIcon('sync~spin', vscode.l10n.t('Running…')), command: '' }];
    const run = {
      title: withIcon('play', vscode.l10n.t('Run check')),
      tooltip: vscode.l10n.t("Runs it as it stands here, within the mission's sandbox and limits. No verdict changes."),
      command: COMMAND.runCheck,
      arguments: [{ file: uri.toString(), id, check }],
    };
    if (checkRun?.command !== check) return [run];
    const title = checkRun.passed ? vscode.l10n.t('Your run passed') : vscode.l10n.t('Your run failed');
    return [run, { title, command: 'vscode.open', arguments: [checkRun.output, BESIDE] }];
  }
}

/** Uses a no-break space, because a CodeLens drops a plain space after its icon. */
export function withIcon(icon: string, text: string): string {
  return `$(${icon})\u00a0${text}`;
}

export function lensesAt(line: number, commands: vscode.Command[]): vscode.CodeLens[] {
  return commands.map((command) => new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), command));
}

function answersTo({ id, question, stage, proof }: Mission, { problems }: Reading, isDirty: boolean): vscode.Command[] {
  if (question?.kind !== 'plan') {
    const title = withIcon('edit', vscode.l10n.t('Amend the approved plan with these edits'));
    return stage === 'approved' && !proof && isDirty ? [{ title, command: COMMAND.amendPlan }] : [];
  }
  // The runner would refuse to approve or reject, since both read the plan from its files.
  if (problems.length > 0) {
    const title = withIcon('error', vscode.l10n.t('Problems to fix before approving: {0}', problems.length));
    return [{ title, command: 'workbench.actions.view.problems' }];
  }
  const asked: Asked = { mission: id, question: question.seq };
  const tooltip = vscode.l10n.t("Saves the plan's files first, and takes them as they then stand.");
  return [
    { title: withIcon('check', vscode.l10n.t('Approve plan')), tooltip, command: COMMAND.approve, arguments: [asked] },
    { title: withIcon('reply', vscode.l10n.t('Send back')), tooltip, command: COMMAND.reject, arguments: [asked] },
  ];
}

function statusOf(mission: Mission, typed: Assertion, approved: Assertion | undefined): vscode.Command {
  if (mission.stage !== 'approved') return { title: vscode.l10n.t('Pending'), command: '' };
  if (!approved || !isSameAssertion(typed, approved))
    return { title: withIcon('diff-modified', vscode.l10n.t('Differs from the approved plan')), command: '' };
  const title = {
    pending: withIcon('circle-large-outline', vscode.l10n.t('Pending')),
    passed: withIcon('pass-filled', vscode.l10n.t('Passed')),
    failed: withIcon('error', vscode.l10n.t('Failed')),
    waived: withIcon('circle-slash', vscode.l10n.t('Waived')),
  }[assertionStatus(mission, typed.id)];
  const tooltip = vscode.l10n.t('Open Evidence');
  return { title, tooltip, command: COMMAND.openEvidence, arguments: [{ id: typed.id }] };
}
