import type { Mission } from '../../../core/mission';
import { reassignedModel } from '../../../core/models/role-models';
import { oneLine } from '../../../lib/text';

/** A program that speaks the Agent Client Protocol. Only presets have the `install` and `login` commands. */
export interface OutsideAgent {
  name: string;
  command: string;
  install?: string;
  login?: string;
}

export const AGENT_PRESETS = new Map<string, OutsideAgent>([
  [
    'claude',
    {
      name: 'Claude Code',
      command: 'claude-agent-acp',
      install: 'npm install -g @agentclientprotocol/claude-agent-acp',
      login: 'claude /login',
    },
  ],
  [
    'codex',
    {
      name: 'Codex',
      command: 'codex-acp',
      install: 'npm install -g @agentclientprotocol/codex-acp',
      login: 'codex login',
    },
  ],
  [
    'gemini',
    { name: 'Gemini CLI', command: 'gemini --acp', install: 'npm install -g @google/gemini-cli', login: 'gemini' },
  ],
  [
    'opencode',
    { name: 'opencode', command: 'opencode acp', install: 'npm install -g opencode-ai', login: 'opencode auth login' },
  ],
  ['qwen', { name: 'Qwen Code', command: 'qwen --acp', install: 'npm install -g @qwen-code/qwen-code', login: 'qwen' }],
]);

/** Returns the outside agent that does the slices, if any. After a reassignment, Longhaul's own agent does them. */
export function outsideAgent(mission: Mission): OutsideAgent | undefined {
  const { agent } = mission.options;
  if (agent === undefined || reassignedModel(mission, 'development')) return undefined;
  return AGENT_PRESETS.get(agent.toLowerCase()) ?? { name: `The agent "${oneLine(agent, 80)}"`, command: agent };
}
