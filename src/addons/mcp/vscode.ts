import * as vscode from 'vscode';
import type { MissionControl } from '../../hosts/vscode/mission/control';
import { showMessage } from '../../hosts/vscode/ui/messages';
import { plain } from '../../hosts/vscode/ui/plain-text';
import type { ChoicesDraft } from '../../hosts/vscode/start/draft';
import { BACK, type Exit, pickRow, showStep } from '../../hosts/vscode/ui/steps';
import { describeProblem, type Problem } from '../../lib/source-file';
import { printable } from '../../lib/write-markdown';
import type { McpChoice } from './schema/events';

/** What `longhaul mcp --json` prints. */
interface Listing {
  servers: Server[];
  problems: Problem[];
  ownFile: string;
}

interface Server {
  name: string;
  source: string;
  needsConsent: boolean;
  digest: string;
  description: string[];
  obstacle?: string;
}

/** The exit code of a listing that has problems. */
const HAS_PROBLEMS = 2;

export async function pickServers(draft: ChoicesDraft, control: MissionControl): Promise<Exit> {
  const title = vscode.l10n.t('MCP Servers for Development');
  const { servers, ownFile } = await list(draft, control);
  if (servers.length === 0) {
    draft.change({ mcp: [] });
    const label = vscode.l10n.t('No server is defined');
    const detail = vscode.l10n.t('Define one in .vscode/mcp.json, .agent/config.yaml or {0}', plain(ownFile));
    return (await pickRow({ title, choices: [{ label, detail }] })) && BACK;
  }
  const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { server: Server }>();
  pick.canSelectMany = true;
  pick.placeholder = vscode.l10n.t("The plan will show how many tokens each one's tools add to a request");
  pick.items = servers.map((server) => ({
    server,
    label: plain(server.name),
    description: plain(server.source),
    detail: server.obstacle ? `$(error) ${plain(server.obstacle)}` : plain(server.description.join(' ')),
  }));
  pick.selectedItems = pick.items.filter(({ server }) => draft.choices.mcp.some(({ name }) => name === server.name));
  const exit = await showStep(pick, { title });
  const known = draft.choices.mcp;
  const ticked = pick.selectedItems.map(({ server: { name } }) => known.find((each) => each.name === name) ?? { name });
  draft.change({ mcp: ticked });
  if (exit === 'accept') await pin(draft, servers);
  return exit;
}

/** Asks for any missing consent, as after a definition has changed. Returns false if a server had to be left out. */
export async function confirmServers(draft: ChoicesDraft, control: MissionControl): Promise<boolean> {
  const { mcp } = draft.choices;
  return mcp.length === 0 || pin(draft, (await list(draft, control)).servers);
}

async function pin(draft: ChoicesDraft, servers: Server[]): Promise<boolean> {
  const wanted = draft.choices.mcp;
  const mcp: McpChoice[] = [];
  for (const { name, digest } of wanted) {
    const server = servers.find((each) => each.name === name);
    if (!server || server.obstacle) {
      const why = server?.obstacle ?? vscode.l10n.t('It is no longer defined.');
      showMessage('warning', vscode.l10n.t('The MCP server "{0}" is left out. {1}', name, why));
    } else if (!server.needsConsent || digest === server.digest || (await consents(server))) {
      mcp.push({ name, digest: server.digest });
    }
  }
  draft.change({ mcp });
  return mcp.length === wanted.length;
}

async function consents({ name, source, description }: Server): Promise<boolean> {
  const warning = vscode.l10n.t(
    'This repository defines it, in {0}. It would work with your rights, outside any sandbox.',
    source,
  );
  // Enter presses the first button, so that one must give no consent.
  const [leave, use] = [vscode.l10n.t('Leave It Out'), vscode.l10n.t('Use This Server')];
  const answer = await vscode.window.showWarningMessage(
    vscode.l10n.t('Use the MCP server "{0}"?', plain(name, 100)),
    { modal: true, detail: printable([warning, '', ...description].join('\n')) },
    leave,
    use,
  );
  return answer === use;
}

async function list({ root }: ChoicesDraft, control: MissionControl): Promise<Listing> {
  const printed = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Looking for MCP servers') },
    () => control.call(root, ['mcp', '--json'], { answers: [HAS_PROBLEMS] }),
  );
  const listing = JSON.parse(printed) as Listing;
  if (listing.problems.length > 0) showMessage('warning', listing.problems.map(describeProblem).join(' '));
  return listing;
}
