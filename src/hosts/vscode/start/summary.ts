import * as vscode from 'vscode';
import { describeAgent, pickAgent } from '../../../addons/acp/vscode';
import { confirmServers, pickServers } from '../../../addons/mcp/vscode';
import type { MissionControl } from '../mission/control';
import { plain } from '../ui/plain-text';
import { type Exit, pickRow, separator } from '../ui/steps';
import { describeBudgets, pickBudget } from './budget-step';
import { type Choices, NO_CHOICES } from './choices';
import type { ChoicesDraft } from './draft';
import { pickScope } from './scope-step';

interface SummaryRow extends vscode.QuickPickItem {
  change?: () => Promise<Exit> | Exit;
}

/** Shows all choices under a Start entry, and lets the owner change any. Returns `accept` to start the mission. */
export async function confirmChoices(goal: string, draft: ChoicesDraft, control: MissionControl): Promise<Exit> {
  const start: SummaryRow = { label: `$(rocket) ${vscode.l10n.t('Start')}`, description: plain(goal, 120) };
  for (;;) {
    const picked = await pickRow<SummaryRow>({
      title: vscode.l10n.t('Ready to Start'),
      placeholder: vscode.l10n.t('Press Enter to start, or pick what you want to change'),
      choices: [start, separator(), ...rowsOf(draft, control)],
    });
    if (typeof picked !== 'object') return picked;
    if (picked === start && (await confirmServers(draft, control))) return 'accept';
    if (picked.change && !(await picked.change())) return undefined;
  }
}

function rowsOf(draft: ChoicesDraft, control: MissionControl): SummaryRow[] {
  const { choices } = draft;
  const listed = (names: string[]): string => plain(names.join(', '));
  const rows: SummaryRow[] = [
    {
      label: `$(edit) ${vscode.l10n.t('May change')}`,
      description: listed(choices.allow) || vscode.l10n.t('anything, unless the goal says otherwise'),
      change: () => pickScope(draft, 'allow'),
    },
    {
      label: `$(circle-slash) ${vscode.l10n.t('Must not change')}`,
      description: listed(choices.forbid) || vscode.l10n.t('only what the goal forbids'),
      change: () => pickScope(draft, 'forbid'),
    },
    {
      label: `$(dashboard) ${vscode.l10n.t('Budget')}`,
      description: describeBudgets(choices),
      change: () => pickBudget(draft),
    },
    alternatives(draft, 'worktree', 'git-branch', vscode.l10n.t('Works in'), places()),
    alternatives(draft, 'attendance', 'bell', vscode.l10n.t('Waits for you'), attendances()),
    {
      label: `$(hubot) ${vscode.l10n.t('Code written by')}`,
      description: describeAgent(choices),
      change: () => pickAgent(draft),
    },
    {
      label: `$(plug) ${vscode.l10n.t('MCP servers')}`,
      description: listed(choices.mcp.map(({ name }) => name)) || vscode.l10n.t('none'),
      change: () => pickServers(draft, control),
    },
  ];
  const reset = {
    label: `$(discard) ${vscode.l10n.t('Reset these choices')}`,
    change(): Exit {
      draft.change({ ...NO_CHOICES, agent: undefined });
      return 'accept';
    },
  };
  return JSON.stringify(choices) === JSON.stringify(NO_CHOICES) ? rows : [...rows, reset];
}

type Alternative<Key extends keyof Choices> = vscode.QuickPickItem & { value: Choices[Key] };

function alternatives<Key extends keyof Choices>(
  draft: ChoicesDraft,
  key: Key,
  icon: string,
  title: string,
  items: Alternative<Key>[],
): SummaryRow {
  const present = items.find(({ value }) => value === draft.choices[key]);
  return {
    label: `$(${icon}) ${title}`,
    description: present?.label,
    async change() {
      const picked = await pickRow({ title, choices: items.map((item) => ({ ...item, isCurrent: item === present })) });
      if (typeof picked !== 'object') return picked;
      draft.change({ [key]: picked.value });
      return 'accept';
    },
  };
}

function places(): Alternative<'worktree'>[] {
  return [
    {
      value: false,
      label: vscode.l10n.t('this folder'),
      detail: vscode.l10n.t('You see each change as it is made, and can go on editing other files.'),
    },
    {
      value: true,
      label: vscode.l10n.t('a git worktree of its own'),
      detail: vscode.l10n.t('Your folder stays as it is until you apply the result.'),
    },
  ];
}

function attendances(): Alternative<'attendance'>[] {
  return [
    {
      value: 'attended',
      label: vscode.l10n.t('at the plan and the first slice'),
      detail: vscode.l10n.t('Your corrections to the first slice become the pattern for the rest.'),
    },
    {
      value: 'provisional',
      label: vscode.l10n.t('at the plan only'),
      detail: vscode.l10n.t('It goes on while the first slice waits for your review.'),
    },
    {
      value: 'unattended',
      label: vscode.l10n.t('at neither: it runs unattended'),
      detail: vscode.l10n.t('It still asks before it leaves the scope, weakens a test or destroys your work.'),
    },
  ];
}
