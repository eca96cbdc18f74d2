/** The channel settings in a repository's config. Endpoints and secrets come only from the environment. */
export interface ChannelSettings {
  /** The port of the webhook listener. With 0, the system chooses a free one. */
  port: number;
  github?: GitHubSettings;
  slack: boolean;
  feishu: boolean;
  webhook: boolean;
  schedules: Schedule[];
}

export interface GitHubSettings {
  repositories: string[];
  /** The time between polls. With 0, polling is off and events arrive only by webhook. */
  pollSeconds: number;
  /** The word after "@" that addresses Longhaul. */
  mention: string;
}

export interface Schedule {
  name: string;
  cron: string;
  timezone?: string;
  text: string;
  /** Whether to start the most recent missed run late, instead of skipping it. */
  catchUp: boolean;
}

export const NO_CHANNELS: ChannelSettings = { port: 8787, slack: false, feishu: false, webhook: false, schedules: [] };

/** The environment variables of each service. A service's secrets are sent only to its own `endpoint`. */
export const SERVICES = {
  github: { endpoint: 'GITHUB_API_URL', required: ['GITHUB_TOKEN'], optional: ['GITHUB_WEBHOOK_SECRET'] },
  slack: { endpoint: 'SLACK_API_URL', required: ['SLACK_BOT_TOKEN', 'SLACK_SIGNING_SECRET'], optional: [] },
  feishu: {
    endpoint: 'FEISHU_API_URL',
    required: ['FEISHU_APP_ID', 'FEISHU_APP_SECRET', 'FEISHU_ENCRYPT_KEY'],
    optional: [],
  },
  webhook: { endpoint: 'LONGHAUL_WEBHOOK_REPLY_URL', required: ['LONGHAUL_WEBHOOK_SECRET'], optional: [] },
} as const;
export type Service = keyof typeof SERVICES;

export const SECRET_VARIABLES: string[] = Object.values(SERVICES).flatMap(({ required, optional }) => [
  ...required,
  ...optional,
]);

/** Every variable that configures a channel. Missions must not inherit any of them. */
export const CHANNEL_VARIABLES: string[] = [
  ...SECRET_VARIABLES,
  ...Object.values(SERVICES).map(({ endpoint }) => endpoint),
];
