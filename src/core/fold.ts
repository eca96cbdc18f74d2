import type { Event } from './events';
import { assertDefined, type Conversation, type Mission } from './mission';

/** Folds which runner is at work, and which of the owner's commands it has handled. */
export function applyRunner(mission: Mission, event: Event): void {
  if (event.duringCommand !== undefined) mission.ownerCommands.set(event.duringCommand, {});
  switch (event.type) {
    case 'owner_command_finished':
      mission.ownerCommands.set(event.id, { reply: event.reply });
      break;
    case 'work_queued':
      mission.isQueued = true;
      break;
    case 'runner_started':
      mission.isQueued = false;
      mission.runner = {
        models: event.models,
        spare: event.spare,
        sandbox: event.sandbox,
        sandboxMissing: event.sandboxMissing,
        withheld: event.withheld,
        ignoresCase: event.ignoresCase,
        browser: event.browser,
        system: event.system,
        ...(event.listings && { listings: event.listings }),
      };
      break;
    case 'window_reported': {
      const { runner } = mission;
      const listing = { ...runner?.listings?.[event.model], window: event.tokens };
      if (runner) runner.listings = { ...runner.listings, [event.model]: listing };
      break;
    }
    case 'window_learnt':
      if (mission.runner) mission.runner.window = event.tokens;
      break;
    default:
  }
}

/** Folds which conversations are open, and how large they are. */
export function applyConversation(mission: Mission, event: Event): void {
  const conversation = (id: string): Conversation =>
    assertDefined(
      mission.conversations.findLast((each) => each.id === id),
      `conversation ${id}`,
    );
  switch (event.type) {
    case 'conversation_opened':
      mission.conversations.push({
        id: event.id,
        role: event.role,
        topic: event.topic,
        isSubagent: event.aside ?? false,
        state: 'open',
        tokens: 0,
      });
      break;
    case 'conversation_closed': {
      const closed = conversation(event.id);
      closed.state = 'closed';
      const inspected = mission.slices.findLast(({ id }) => id === closed.topic);
      // A slice review that ends without a result is not retried, since the milestone's validation covers the slice.
      if (inspected && event.cause !== 'damaged') inspected.awaitsInspection = false;
      break;
    }
    case 'model_replied':
      conversation(event.conversation).tokens = event.usage.inputTokens + event.usage.outputTokens;
      break;
    default:
  }
}

export function applyEvidence(mission: Mission, event: Event): void {
  if (event.type === 'evidence_recorded') mission.evidence.set(event.evidence.id, event.evidence);
}
