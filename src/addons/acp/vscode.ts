import * as vscode from 'vscode';
import type { Choices } from '../../hosts/vscode/start/choices';
import type { ChoicesDraft } from '../../hosts/vscode/start/draft';
import { plain } from '../../hosts/vscode/ui/plain-text';
import { ask, BACK, type Exit, pickRow } from '../../hosts/vscode/ui/steps';
import { AGENT_PRESETS } from './schema/agents';

export function describeAgent({ agent }: Pick<Choices, 'agent'>): string {
  if (!agent) return vscode.l10n.t('The model or agent that you set up');
  return AGENT_PRESETS.get(agent)?.name ?? plain(agent, 80);
}

export async function pickAgent(draft: ChoicesDraft): Promise<Exit> {
  const title = vscode.l10n.t('Who Writes the Code');
  const { agent } = draft.choices;
  const command = agent && !AGENT_PRESETS.has(agent) ? agent : '';
  const other = {
    label: vscode.l10n.t('Another agent…'),
    description: plain(command),
    agent: command,
    isCurrent: !!command,
  };
  const items = [
    { label: describeAgent({}), agent: undefined },
    ...[...AGENT_PRESETS].map(([id, preset]) => ({
      label: preset.name,
      description: preset.install,
      agent: id,
      isCurrent: id === agent,
    })),
    other,
  ];
  const placeholder = vscode.l10n.t(
    'You install another agent and log in to it. Planning and review stay as you set them up',
  );
  for (;;) {
    const picked = await pickRow({ title, placeholder, choices: items });
    if (typeof picked !== 'object') return picked;
    if (picked !== other) {
      draft.change({ agent: picked.agent });
      return 'accept';
    }
    const prompt = vscode.l10n.t('A shell command that speaks the Agent Client Protocol, such as my-agent --acp.');
    const answer = await ask({ title, prompt, value: other.agent, keep: (text) => (other.agent = text) });
    if (answer === BACK) continue;
    if (other.agent || answer !== undefined) draft.change({ agent: other.agent || undefined });
    return answer === undefined ? undefined : 'accept';
  }
}
