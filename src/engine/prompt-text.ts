import { type Mission, windowOf } from '../core/mission';
import type { Assertion } from '../core/plan';

/** The tag that opens a file's content in a prompt. */
export function fileTag(path: string): string {
  return `<file path="${path}">`;
}

/** Returns roughly how many characters fill this fraction of the model's context window. */
export function share(mission: Mission, part: number): number {
  return Math.floor(Math.min(windowOf(mission), 200_000) * 3 * part);
}

export function describeScope({ plan, fence: { grants } }: Mission): string {
  const { scope } = plan.goal;
  return bullets([
    ...(scope.allow.length > 0 ? [`Only these may change: ${scope.allow.join(', ')}`] : []),
    ...(scope.forbid.length > 0 ? [`These must not change: ${scope.forbid.join(', ')}`] : []),
    ...(grants.length > 0 ? [`The owner made an exception for: ${grants.join(', ')}`] : []),
  ]);
}

export function describeAssertion({ id, title, description, surface, tool, evidence, check }: Assertion): string {
  const details = [
    description,
    !check && surface && `Surface: ${surface}`,
    !check && tool && `Tool: ${tool}`,
    !check && evidence && `Evidence: ${evidence}`,
    check && `Check: ${check}`,
  ];
  return [`${id}: ${title}`, ...details.filter(Boolean)].join('\n');
}

type Part = string | false | undefined;

/** A heading with its body, or an empty string if there is no body. */
export function section(title: string, body: Part): string {
  return body ? `## ${title}\n${body}` : '';
}

export function sections(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');
}
