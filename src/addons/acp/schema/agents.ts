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
