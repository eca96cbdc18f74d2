import type { ToolCall } from '../../../core/conversation';
import { type JsonObject, parseJson } from '../../../lib/parse-json';
import type { CallDelta } from './chunk';
import { finishedFields, mergeFields } from './extra-fields';

/** A partly received call, or one fragment of it. Fields that have not arrived are empty. */
interface Part {
  id: string;
  name: string;
  arguments: string;
  extra: JsonObject;
}

/**
 * Assembles tool calls from streamed fragments. It weighs index, id and name, as each is unreliable at some provider.
 */
export class CallAssembly {
  private readonly calls: Part[] = [];
  private readonly lastAtIndex = new Map<number, Part>();

  /** Adds a fragment, and returns the number of characters that it contributed. */
  add({ index, id, type, function: written, ...extra }: CallDelta): number {
    const args = written?.arguments ?? '';
    const fragment: Part = {
      id: id?.trim() ?? '',
      name: written?.name?.trim() ?? '',
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
      extra,
    };
    let call = this.continuedBy(fragment, index ?? undefined);
    if (!call) this.calls.push((call = { id: '', name: '', arguments: '', extra: {} }));
    if (typeof index === 'number') this.lastAtIndex.set(index, call);
    const added = fragment.arguments.length + (call.name ? 0 : fragment.name.length);
    call.id ||= fragment.id;
    call.name ||= fragment.name;
    call.arguments += fragment.arguments;
    mergeFields(call.extra, extra);
    return added;
  }

  assembled(): ToolCall[] {
    return this.calls
      .filter(
        (call, place) =>
          (call.name || call.arguments) && !this.calls.slice(0, place).some((earlier) => repeats(call, earlier)),
      )
      .map(({ id, name, arguments: args, extra: fields }) => {
        const extra = finishedFields(fields);
        return { id, name, arguments: args.trim() ? args : '{}', ...(extra && { extra }) };
      });
  }

  private continuedBy(fragment: Part, index: number | undefined): Part | undefined {
    const atIndex = index === undefined ? undefined : this.lastAtIndex.get(index);
    const near = atIndex ?? this.calls.at(-1);
    if (!near) return undefined;
    if (fragment.id) {
      const known = near.id === fragment.id ? near : this.calls.findLast((call) => call.id === fragment.id);
      if (known) return beginsAnother(fragment, known) ? undefined : known;
      return near.id || near.name ? undefined : near;
    }
    const isNewIndex = index !== undefined && !atIndex;
    if (isNewIndex && fragment.name && near.name) return undefined;
    if (isNewIndex && fragment.arguments.startsWith('{') && isComplete(near)) return undefined;
    return beginsAnother(fragment, near) ? undefined : near;
  }
}

function beginsAnother(fragment: Part, call: Part): boolean {
  return fragment.name !== '' && call.name !== '' && (fragment.name !== call.name || isComplete(call));
}

function isComplete(call: Part): boolean {
  return call.arguments.trimEnd().endsWith('}') && parseJson(call.arguments) !== undefined;
}

/** Whether `call` duplicates `earlier`. Some servers resend a finished call's name, or the whole call. */
function repeats(call: Part, earlier: Part): boolean {
  if (call.name !== earlier.name) return false;
  if (call.arguments.trim() === '') return call.id === '' || call.id === earlier.id;
  return call.id !== '' && call.id === earlier.id && call.arguments === earlier.arguments;
}
