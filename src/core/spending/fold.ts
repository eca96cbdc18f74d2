import { Role, type Usage } from '../conversation';
import type { Event } from '../events';
import type { Mission } from '../mission';
import { chosenAgent } from '../options';
import { addUsage, totalUsage } from './budget';
import { chargeTime, setBack } from './clock';
import type { Amount, Spent, Wait } from './state';

/** How long a fallback lasts before the role tries its own model again. */
const FALLBACK_MS = 3_600_000;

/** These events end all waits and fallbacks, because the next runner may have another key or endpoint. */
const ENDS_WAITS = ['runner_started', 'gate_requested', 'mission_paused', 'mission_blocked', 'mission_stopped'];

/** Folds the time, tokens and steps that were spent. It must run before the other reducers. */
export function charge(mission: Mission, event: Event): void {
  const at = Date.parse(event.at);
  chargeTime(mission, event, at);
  chargeCalls(mission.spent, event);
  followWaits(mission, event, at);
  takeSamples(mission, event);
}

function chargeCalls(spent: Spent, event: Event): void {
  const add = (role: Role, usage: Usage): void => void (spent.byRole[role] = addUsage(spent.byRole[role], usage));
  switch (event.type) {
    case 'model_called': {
      if (!event.again) spent.steps++;
      if (event.editor) spent.editorRequests++;
      const { conversation, role, prompt, again } = event;
      if (prompt)
        spent.attempts.set(conversation, { role, prompt, retriedFor: again ? spent.retryReasons[role] : undefined });
      break;
    }
    case 'model_retried':
      spent.retryReasons[event.role] = event.reason;
      break;
    case 'model_replied':
    case 'model_dropped':
      spent.attempts.delete(event.conversation);
      if (event.usage) add(event.role, event.usage);
      break;
    // Attempts that are still open died with their runner, so their estimated prompts are charged.
    case 'runner_started':
    case 'gate_requested':
      for (const { role, prompt } of spent.attempts.values()) add(role, prompt);
      spent.attempts.clear();
      break;
    default:
  }
}

function followWaits(mission: Mission, event: Event, at: number): void {
  const { spent } = mission;
  if (event.type === 'clock_set_back')
    for (const each of [...spent.waits, ...spent.fallbacks]) each.until = setBack(each.until, event);
  const lasts = ({ until }: { until: number }): boolean => until > at && !ENDS_WAITS.includes(event.type);
  if (spent.waits.length > 0)
    spent.waits = spent.waits.filter((wait) => lasts(wait) || (wait.until > at && outlasts(wait, event, mission)));
  if (spent.fallbacks.length > 0) spent.fallbacks = spent.fallbacks.filter(lasts);
  if (event.type === 'model_fell_back' && !event.once)
    spent.fallbacks.push({ role: event.role, from: event.from, to: event.to, until: at + FALLBACK_MS });
  if (spent.awaited.size > 0 && ENDS_WAITS.includes(event.type)) spent.awaited.clear();
  if (event.type === 'model_awaited') spent.awaited.set(event.conversation, { role: event.role, reason: event.reason });
  if (event.type === 'model_wait_ended') spent.awaited.delete(event.conversation);
  if (event.type !== 'model_retried') return;
  const { role, reason, limited, waitSeconds, isUsageLimit } = event;
  spent.waits.push({
    role,
    reason,
    limited,
    until: at + Math.floor(waitSeconds * 1000),
    seconds: waitSeconds,
    ...(isUsageLimit && { isUsageLimit }),
  });
}

/**
 * Whether a wait goes on after an event that ends most. A usage limit goes on under a new runner that uses the same
 * agent. A pause ends it, so that an owner who has raised the limit need not wait.
 */
function outlasts({ isUsageLimit, limited }: Wait, event: Event, { options }: Mission): boolean {
  if (!isUsageLimit || event.type !== 'runner_started') return false;
  return Role.options.some((role) => (chosenAgent(options, role) ?? event.models[role]) === limited);
}

function takeSamples(mission: Mission, event: Event): void {
  const { samples } = mission.spent;
  switch (event.type) {
    case 'slice_started':
    case 'validation_started':
      samples.begun = spentSince(mission);
      break;
    case 'slice_finished':
      if (event.outcome !== 'cut') samples.slice.push(spentSince(mission, samples.begun));
      break;
    case 'validation_finished':
      samples.validation.push(spentSince(mission, samples.begun));
      break;
    case 'forecast_made':
      mission.spent.hasForecast = true;
      break;
    default:
  }
}

function spentSince(mission: Mission, before: Amount = { seconds: 0, tokens: 0, cost: 0 }): Amount {
  const { inputTokens, outputTokens, cost = 0 } = totalUsage(mission);
  return {
    seconds: Math.max(0, mission.spent.milliseconds / 1000 - before.seconds),
    tokens: inputTokens + outputTokens - before.tokens,
    cost: cost - before.cost,
  };
}
