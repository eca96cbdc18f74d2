import type { Environment } from '../../../../core/models/settings';
import type { ChannelSettings } from '../../schema/channel-settings';
import type { Intake, OpenChannels } from '../channel';
import type { ChannelContext, Connection } from './connection';

/**
 * Opens the configured channels without waiting for any service. Throws for a missing secret, a bad schedule or a port
 * in use.
 */
export async function openChannels(settings: ChannelSettings, env: Environment, intake: Intake): Promise<OpenChannels> {
  const closing = new AbortController();
  try {
    const connections = await connect(settings, { env, intake, closed: closing.signal });
    const hooks = new Map(connections.flatMap(({ channel, hook }) => (hook ? [[channel.source, hook]] : [])));
    const place = { host: env.LONGHAUL_LISTEN_HOST?.trim() || '127.0.0.1', port: settings.port };
    const { listen } = await import('./listener');
    const listener = hooks.size > 0 ? await listen(place, hooks, (text) => intake.warn(text)) : undefined;
    const watching = connections.flatMap(({ watch }) => watch?.() ?? []);
    return {
      channels: connections.map(({ channel }) => channel),
      address: listener?.address,
      async close() {
        closing.abort();
        await Promise.all([listener?.close(), ...watching]);
      },
    };
  } catch (error) {
    closing.abort();
    throw error;
  }
}

/** A service's code and its SDK are loaded only if it is configured. */
async function connect(settings: ChannelSettings, context: ChannelContext): Promise<Connection[]> {
  const { github, slack, feishu, webhook, schedules } = settings;
  const connections: Connection[] = [];
  if (github) connections.push((await import('./github/github')).connectGitHub(github, context));
  if (slack) connections.push((await import('./slack')).connectSlack(context));
  if (feishu) connections.push((await import('./feishu/feishu')).connectFeishu(context));
  if (webhook) connections.push((await import('./webhook')).connectWebhook(context));
  if (schedules.length > 0) connections.push((await import('./schedule')).connectSchedules(schedules, context));
  return connections;
}
