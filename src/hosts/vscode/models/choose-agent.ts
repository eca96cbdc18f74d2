import { tmpdir } from 'node:os';
import * as vscode from 'vscode';
import { installedAgents } from '../../../addons/acp/client';
import { asModelName, displayName } from '../../../addons/acp/schema/agents';
import { ModelTest } from '../../../core/models/model-test';
import type { Longhaul } from '../longhaul';
import { type Answer, BACK, busy, type Choice } from '../ui/steps';

export type AgentRow = `agent:${string}`;

export interface ChosenAgent {
  agent: string;
  passedTest: boolean;
}

/** Returns a row for each installed agent, to list above the providers. */
export function agentChoices(current: string | undefined): Choice<AgentRow>[] {
  return installedAgents().map((agent) => ({
    label: `$(hubot) ${nameOf(agent)}`,
    description: vscode.l10n.t('installed, on its own login'),
    value: `agent:${agent}`,
    isCurrent: agent === current,
  }));
}

/** Tests that the agent can call a tool of Longhaul's. If it cannot, asks the owner what to do. */
export async function confirmAgent({ control }: Longhaul, title: string, row: AgentRow): Promise<Answer<ChosenAgent>> {
  const agent = row.slice(row.indexOf(':') + 1);
  const [again, anyway] = [vscode.l10n.t('Try Again'), vscode.l10n.t('Use It Anyway')];
  for (;;) {
    const test = await busy(title, vscode.l10n.t('Asking {0} to call a tool…', nameOf(agent)), async (signal) =>
      ModelTest.parse(JSON.parse(await control.call(tmpdir(), ['try-agent', agent], { signal }))),
    );
    if (typeof test !== 'object') return test;
    if (!test.problem) return { agent, passedTest: true };
    const remedy = await vscode.window.showWarningMessage(
      vscode.l10n.t('{0} did not pass the test.', nameOf(agent)),
      { modal: true, detail: test.problem.message },
      again,
      anyway,
    );
    if (remedy !== again) return remedy === anyway ? { agent, passedTest: false } : BACK;
  }
}

export function describeChosenAgent({ agent, passedTest }: ChosenAgent): string {
  return [
    vscode.l10n.t("Longhaul will use {0} on its own login. Check that your plan's terms allow that.", nameOf(agent)),
    passedTest ? vscode.l10n.t('It made a tool call.') : vscode.l10n.t('It has not passed the test.'),
  ].join(' ');
}

function nameOf(agent: string): string {
  return displayName(asModelName(agent));
}
