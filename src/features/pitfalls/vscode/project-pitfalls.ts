import * as vscode from 'vscode';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { CliCall } from '../../../hosts/client/cli-process';
import type { Repository } from '../../../platform/workspace/repository';
import type { MissionControl } from '../../../hosts/vscode/mission/control';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { showFailure, showMessage } from '../../../hosts/vscode/ui/messages';
import { pathIn } from '../../../hosts/vscode/documents/paths';
import { saveFiles } from '../../../hosts/vscode/documents/unsaved';
import { messageOf, UserError } from '../../../lib/user-error';
import { PitfallView } from '../client/pitfall-view';
import { RuleView } from '../client/rule-view';
import { outdatedRules, promotedPitfalls } from '../model/ledger';
import { describeCheck, type Pitfall } from '../schema/pitfall';

/** Everything in force under one rule name: a check, a pitfall's guidance and skills, or both. */
export interface NamedRule {
  name: string;
  text: string;
  paths: string[];
}

/** The pitfalls and rules of the followed mission's repository or, with no mission, of the first open one. */
export class ProjectPitfalls implements vscode.Disposable {
  /** Pitfalls shared by all the owner's projects. Only the CLI knows where they are, so `readShared` loads them. */
  shared: Pitfall[] = [];
  private open: { repository: Repository; pitfalls: PitfallView; rules: RuleView; error?: string } | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly follower: MissionFollower,
    private readonly control: MissionControl,
  ) {
    this.subscription = vscode.Disposable.from(
      follower.onDidPoll(() => void this.refresh()),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.updateRules(uri).catch(showFailure)),
    );
  }

  get root(): string | undefined {
    return this.open?.repository.root;
  }

  get own(): Pitfall[] {
    return [...(this.open?.pitfalls.ledger.pitfalls.values() ?? [])];
  }

  get rules(): NamedRule[] {
    const checks = this.open?.rules.rules ?? [];
    const guidance = (this.open ? promotedPitfalls(this.open.pitfalls.ledger) : []).flatMap(({ id, promoted }) =>
      promoted
        .filter((path) => !path.startsWith(`${AGENT_FOLDER.rules}/`))
        .map((path) => ({
          name: id,
          path,
          text: path.endsWith('/SKILL.md') ? vscode.l10n.t('a skill') : vscode.l10n.t('guidance in {0}', path),
        })),
    );
    const all = [...checks.map((check) => ({ ...check, text: describeCheck(check) })), ...guidance];
    return [...new Set(all.map(({ name }) => name))].map((name) => {
      const parts = all.filter((each) => each.name === name);
      return { name, text: parts.map(({ text }) => text).join('; '), paths: parts.map(({ path }) => path) };
    });
  }

  get problems(): string[] {
    return [...(this.open?.error ? [this.open.error] : []), ...(this.open?.rules.problems ?? [])];
  }

  /** Reloads the pitfalls and returns their repository. Throws if no open folder is in a git repository. */
  async current(): Promise<Repository> {
    await this.refresh();
    if (this.open) return this.open.repository;
    throw new UserError(
      vscode.l10n.t('Pitfalls and rules are kept with a git repository, and no open folder is in one.'),
    );
  }

  /** Runs a CLI command and returns its JSON. Saves PITFALLS.md first, because the command reads and rewrites it. */
  async call<Reply>(args: string[], { names = [], ...how }: CliCall & { names?: string[] } = {}): Promise<Reply> {
    const { root } = await this.current();
    await saveFiles(root, [AGENT_FOLDER.pitfalls]);
    const output = await this.control.call(root, [...args, '--json', '--', ...names], how);
    await this.refresh();
    const reply = JSON.parse(output) as Reply & { warnings?: string[] };
    for (const warning of reply.warnings ?? []) showMessage('warning', warning);
    return reply;
  }

  /** Loads `shared`. A `UserError` is ignored here, because `problems` or the next command shows it. */
  async readShared(): Promise<void> {
    try {
      const output = await this.control.call((await this.current()).root, ['pitfalls', 'list', '--json']);
      this.shared = (JSON.parse(output) as { shared: Pitfall[] }).shared;
      this.changed.fire();
    } catch (error) {
      if (!(error instanceof UserError)) console.error(error);
    }
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }

  /** When the owner saves PITFALLS.md, updates the rules that were promoted from the edited pitfalls. */
  private async updateRules(saved: vscode.Uri): Promise<void> {
    if (!this.root || pathIn(this.root, saved) !== AGENT_FOLDER.pitfalls) return;
    await this.refresh();
    if (this.open && outdatedRules(this.open.pitfalls.ledger).length > 0) await this.call(['pitfalls', 'sync']);
  }

  private async refresh(): Promise<void> {
    const [first] = await this.follower.repositories.list();
    const repository = this.follower.view?.repository ?? first;
    if (repository?.root !== this.root) {
      this.open = repository && { repository, pitfalls: new PitfallView(repository), rules: new RuleView(repository) };
      this.changed.fire();
    }
    const { open } = this;
    if (!open) return;
    try {
      const haveRulesChanged = open.rules.refresh();
      if (open.pitfalls.refresh()) open.error = undefined;
      else if (!haveRulesChanged) return;
    } catch (error) {
      open.error = messageOf(error);
    }
    this.changed.fire();
  }
}
