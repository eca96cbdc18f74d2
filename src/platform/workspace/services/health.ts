import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '../../../core/plan';
import { UserError } from '../../../lib/user-error';
import { type CommandContext, runCommand } from '../commands/run';
import { isLoopback } from '../http/loopback';
import { request } from '../http/request';
import { addressOf } from '../network/upstream';
import { accepts } from './ports';

/** A service with no health check and no port counts as healthy if it is still running after this long. */
const UNCHECKED_MS = 1000;
/** Limits one health check. A check can hang while a server is starting, and must leave time for a retry. */
const LONGEST_CHECK_SECONDS = 30;
const MAX_DETAIL = 500;

/** Checks a service once. Returns what is wrong, or undefined if it is healthy. */
export async function checkHealth(
  service: Service,
  { context, seconds }: { context: CommandContext; seconds: number },
  signal: AbortSignal,
): Promise<string | undefined> {
  const { healthcheck, port } = service;
  const timeoutSeconds = Math.min(seconds, LONGEST_CHECK_SECONDS);
  const url = healthUrl(service);
  if (url) {
    try {
      const { status } = await request({ method: 'GET', url, timeoutSeconds }, context.mask, signal);
      return status < 400 ? undefined : `${url} answered with status ${status}.`;
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
  }
  if (healthcheck) {
    const result = await runCommand({ ...context, command: healthcheck, timeoutSeconds }, signal);
    const outcome = result.timedOut ? 'did not end' : `exited with ${result.exitCode}`;
    const detail = result.output.trim().slice(-MAX_DETAIL);
    return result.exitCode === 0 ? undefined : `\`${healthcheck}\` ${outcome}${detail ? `: ${detail}` : '.'}`;
  }
  if (port !== undefined) return (await accepts(port)) ? undefined : `Nothing listens on port ${port}.`;
  return sleep(UNCHECKED_MS, undefined);
}

/** Returns the port of the service's health check, if that check is a local URL. */
export function checkedPort(service: Service): number | undefined {
  const url = healthUrl(service);
  return url && isLoopback(url) ? addressOf(new URL(url)).port : undefined;
}

function healthUrl({ healthcheck = '' }: Service): string | undefined {
  return /^\s*(https?:\/\/\S+)\s*$/i.exec(healthcheck)?.[1];
}
