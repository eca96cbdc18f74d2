import { imagesOf, type Message, withoutImages } from '../../../core/conversation';
import type { TextWithImages } from '../../../engine/agent/tool';
import { cutTo, perTextLimit } from '../../../engine/agent/window';
import { sections } from '../../../engine/prompt-text';
import type { Permit } from '../../../features/scope/schema/fence/state';
import { SERVER_NAME } from './tool-server';

const TOOLS = `The tools named here are those of the MCP server "${SERVER_NAME}", so their names may have a prefix. The runner may interrupt your turn, and then gives you a call's result in its next message.`;
const WITH_OWN_TOOLS =
  'You may also read, edit and run commands with your own tools. A file that is read-only is so on purpose: do not work around it.';
const WITHOUT_OWN_TOOLS =
  'Use no other tool. Your working folder is not the repository, which you reach only through these.';
const REPLAYED = 'That was your conversation so far, in an earlier session. Go on from there.';
const GO_ON = 'Go on.';

/** ACP has no system prompt, so this text starts each session's first message. */
export function openingOf(prompt: string, hasOwnTools: boolean): string {
  return sections(prompt.trim(), `${TOOLS} ${hasOwnTools ? WITH_OWN_TOOLS : WITHOUT_OWN_TOOLS}`);
}

export interface PromptParts {
  /** The whole conversation. */
  messages: readonly Message[];
  /** The messages that the session has not seen. */
  unseen: Message[];
  opening?: string;
  takesImages: boolean;
  /** The tokens that the calls and results of an earlier session may take. */
  room: number;
}

/** Writes messages as one prompt. A new session of an older conversation gets its history, with long results cut. */
export function promptOf({ messages, unseen, opening, takesImages, room }: PromptParts): TextWithImages {
  const calls = messages.flatMap((message) => (message.role === 'assistant' ? message.calls : []));
  const names = new Map(calls.map(({ id, name }) => [id, name]));
  const latest = unseen.findLastIndex(({ role }) => role === 'assistant');
  const history = unseen.slice(0, latest + 1).flatMap((message) => (message.role === 'user' ? [] : textsOf(message)));
  const most = perTextLimit(history, room);
  const shown = unseen.map((message, index) =>
    takesImages && (index > latest || message.role === 'user')
      ? message
      : withoutImages(
          message,
          () => true,
          takesImages ? 'it is from earlier' : 'this agent takes no images in a prompt',
        ),
  );
  const parts = shown.flatMap((message, index) => {
    const cut = (text: string): string => (index > latest ? text : cutTo(text, most, '[Cut here.]'));
    if (message.role === 'user') return message.text;
    if (message.role === 'tool') return `<result of="${names.get(message.call)}">\n${cut(message.text)}\n</result>`;
    const made = message.calls.map((call) => `<call of="${call.name}">${cut(call.arguments)}</call>`);
    return [message.text && `<you>\n${cut(message.text)}\n</you>`, ...made];
  });
  return { text: sections(opening, ...parts, latest >= 0 && REPLAYED) || GO_ON, images: shown.flatMap(imagesOf) };
}

function textsOf(message: Message): string[] {
  return [message.text, ...(message.role === 'assistant' ? message.calls.map((call) => call.arguments) : [])];
}

export function describePermit({ command, refusal }: Permit): string {
  return refusal === undefined
    ? `The owner allows this command, so run it now:\n${command}`
    : `The owner refused this command:\n${command}\nThe owner said: ${refusal}`;
}
