/** What a repository may say about channels. Endpoints and secrets come from the environment alone. */
export interface ChannelSettings {
  /** With 0, the system chooses a free one. */
  port: number;
  github?: GitHubSettings;
  slack: boolean;
  feishu: boolean;
  webhook: boolean;
  schedules: Schedule[];
}

export interface GitHubSettings {
  repositories: string[];
  /** With 0, events come by webhook alone. */
  pollSeconds: number;
  /** The word after "@" that addresses Longhaul. */
  mention: string;
}

export interface Schedule {
  name: string;
  cron: string;
  timezone?: string;
  text: string;
  /** Whether the last run that was missed is made up for. */
  catchUp: boolean;
}

export const NO_CHANNELS: ChannelSettings = { port: 8787, slack: false, feishu: false, webhook: false, schedules: [] };

/** Each service's variables. Its secrets go to its `endpoint` and nowhere else. */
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

/** No mission inherits these. */
export const CHANNEL_VARIABLES: string[] = [
  ...SECRET_VARIABLES,
  ...Object.values(SERVICES).map(({ endpoint }) => endpoint),
];
