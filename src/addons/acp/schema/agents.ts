import { oneLine } from '../../../lib/text';

/** A program that speaks the Agent Client Protocol. Only presets have the `install` and `login` commands. */
export interface OutsideAgent {
  name: string;
  command: string;
  install?: string;
  login?: string;
  /** For an agent that ignores ACP's stdio servers: its flag that takes `@` and the path of a file of MCP servers. */
  serversFlag?: string;
  /** For an agent that waits out a limit in silence: finds each error of its model in its standard error. */
  loggedErrors?: RegExp;
  /** How it is started when it may change files. */
  writing?: AgentSetup;
  /** How it is started when it may use only Longhaul's tools. */
  readOnly: AgentSetup;
}

export interface AgentSetup {
  /** The session is put in the first of these modes that the agent offers. */
  modes?: string[];
  /** Appended to the command. */
  flags?: string;
  env?: Record<string, string>;
  /** The `_meta` of the request that opens the session. */
  meta?: Record<string, unknown>;
}

/**
 * A preset avoids its agent's `plan` mode, which tells the model to write a plan and to leave tools such as Longhaul's
 * `shell` alone. The `default` modes ask before each edit and command, and Longhaul refuses.
 */
export const AGENT_PRESETS = new Map<string, OutsideAgent>([
  [
    'claude',
    {
      name: 'Claude Code',
      command: 'claude-agent-acp',
      install: 'npm install -g @agentclientprotocol/claude-agent-acp',
      login: 'claude /login',
      // Its own MCP servers are left out, since they are listed in a file that Development's process can write.
      readOnly: { modes: ['default'], meta: { claudeCode: { options: { tools: [], strictMcpConfig: true } } } },
    },
  ],
  [
    'codex',
    {
      name: 'Codex',
      command: 'codex-acp',
      install: 'npm install -g @agentclientprotocol/codex-acp',
      login: 'codex login',
      // In its default mode, Codex's own reviewer approves what leaves its sandbox, and Longhaul is never asked.
      writing: { modes: ['workspace-write'] },
      readOnly: { modes: ['read-only'], env: { INITIAL_AGENT_MODE: 'read-only' } },
    },
  ],
  [
    'copilot',
    {
      name: 'Copilot CLI',
      command: 'copilot --acp --stdio',
      install: 'npm install -g @github/copilot',
      login: 'copilot login',
      serversFlag: '--additional-mcp-config',
      readOnly: { flags: '--deny-tool=write --deny-tool=shell' },
    },
  ],
  [
    'gemini',
    {
      name: 'Gemini CLI',
      command: 'gemini --acp',
      install: 'npm install -g @google/gemini-cli',
      login: 'gemini',
      readOnly: { modes: ['default'] },
    },
  ],
  [
    'opencode',
    {
      name: 'opencode',
      command: 'opencode acp --print-logs --log-level ERROR',
      install: 'npm install -g opencode-ai',
      login: 'opencode auth login',
      loggedErrors: /^(?=.* small=false ).* error\.error="(.*)"/gm,
      // `edit` and `bash` are named too, since a rule for them in the owner's settings would outrank `*`.
      readOnly: { env: { OPENCODE_PERMISSION: '{"*":"deny","edit":"deny","bash":"deny","longhaul_*":"allow"}' } },
    },
  ],
  [
    'qwen',
    {
      name: 'Qwen Code',
      command: 'qwen --acp',
      install: 'npm install -g @qwen-code/qwen-code',
      login: 'qwen',
      readOnly: { modes: ['default'] },
    },
  ],
]);

/** An agent stands wherever a model's name does, under a name that begins so. No model may have such a name. */
const AGENT_PREFIX = 'agent ';

/** Returns the name under which an agent takes a model's place. `agent` is a preset's name or a command. */
export function asModelName(agent: string): string {
  return AGENT_PREFIX + (AGENT_PRESETS.has(agent.toLowerCase()) ? agent.toLowerCase() : agent);
}

/** Returns the agent that a model's name stands for, if it stands for one. */
export function agentBehind(model: string | undefined): OutsideAgent | undefined {
  if (!model?.startsWith(AGENT_PREFIX)) return undefined;
  const command = model.slice(AGENT_PREFIX.length);
  const name = `The agent "${oneLine(command, 80)}"`;
  return AGENT_PRESETS.get(command) ?? { name, command, readOnly: { modes: ['read-only', 'plan', 'ask'] } };
}

/** Returns a model's or an agent's name as the owner sees it. */
export function displayName(model: string): string {
  return agentBehind(model)?.name ?? model;
}
