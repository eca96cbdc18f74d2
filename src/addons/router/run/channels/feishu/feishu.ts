import type { ChannelContext, Connection } from '../connection';
import { openServiceClient, secretsOf } from '../service-client';
import { FeishuApi } from './api';
import { feishuHook } from './hook';
import { postReply } from './post';

export function connectFeishu({ env, intake, closed }: ChannelContext): Connection {
  const { FEISHU_APP_ID: app_id, FEISHU_APP_SECRET: app_secret, FEISHU_ENCRYPT_KEY: key } = secretsOf('feishu', env);
  const api = new FeishuApi(openServiceClient('feishu', env, 'https://open.feishu.cn', closed), { app_id, app_secret });
  return {
    channel: { source: 'feishu', send: (reply, signal) => postReply(api, intake, reply, signal) },
    hook: feishuHook(api, key, intake),
  };
}
