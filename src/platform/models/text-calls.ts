import type { ToolCall, ToolSpec } from '../../core/conversation';
import { isObject, parseJson } from '../../lib/parse-json';

const OPENING = /^(?:<tool_call>|\[TOOL_REQUEST\])/m;
const MARKERS = /<\/?tool_call>|\[(?:END_)?TOOL_REQUEST\]/;

/**
 * Extracts tool calls that a local server left in the reply's text; their ids are empty. So that a merely quoted call
 * is not run, calls must name offered tools, and either be the whole text or end it between a template's markers.
 */
export function callsInText(text: string, tools: ToolSpec[]): { text: string; calls: ToolCall[] } {
  const start = text.search(OPENING);
  const pieces = start < 0 ? [text] : text.slice(start).split(MARKERS);
  const calls = pieces
    .filter((piece) => piece.trim())
    .flatMap((piece) => [parseJson(piece)].flat())
    .map((written) => callOf(written, tools));
  if (calls.length === 0 || !calls.every((call) => call !== undefined)) return { text, calls: [] };
  return { text: text.slice(0, Math.max(start, 0)).trim(), calls };
}

function callOf(written: unknown, tools: ToolSpec[]): ToolCall | undefined {
  if (!isObject(written)) return undefined;
  const tool = tools.find(({ name }) => name === written.name);
  const args = written.arguments ?? written.parameters;
  return tool && isObject(args) ? { id: '', name: tool.name, arguments: JSON.stringify(args) } : undefined;
}
