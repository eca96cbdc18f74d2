import { parse, stringify } from 'yaml';
import * as z from 'zod';
import { oneLine } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import { code, inline, list, page } from '../../../lib/write-markdown';
import { frontMatterOf } from '../../../lib/yaml';
import { adviceOf, type Check, partsOf, type Pitfall, type Rule, titleOf } from '../schema/pitfall';

const filled = z.string().refine((text) => text.trim() !== '');
const RuleHead = z.object({
  pattern: filled.optional(),
  command: filled.optional(),
  paths: z.union([z.array(filled), filled.transform((glob) => [glob])]).nullish(),
});

/**
 * Parses the check in a file of `.agent/rules/`. Returns undefined if the file is only guidance; throws if it is
 * invalid.
 */
export function readRule(path: string, text: string): Rule | undefined {
  const { head, body } = frontMatterOf(text);
  // Other tools' rule files have front matter too, which may not even be valid YAML.
  if (!/^\s*(pattern|command)\s*:/m.test(head)) return undefined;
  try {
    const read = RuleHead.safeParse(parse(head, { schema: 'failsafe', logLevel: 'error' }));
    if (!read.success)
      throw new Error(`"${String(read.error.issues[0]?.path[0] ?? 'pattern')}" must be text, in quotes`);
    const { pattern, command, paths } = read.data;
    if (pattern !== undefined && command !== undefined) throw new Error('give a pattern or a command, not both');
    const check = checkOf({ pattern, command, paths: paths ?? [] });
    if (!check) throw new Error('"pattern" or "command" must not be nested');
    const advice = oneLine(body.replace(/<!--[^]*?-->|^#.*$/gm, ''), 300);
    return { ...check, name: path.replace(/^.*\/|\.md$/gi, ''), advice };
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error).split('\n')[0]?.replace(/[.:]$/, '')}.`);
  }
}

/** Builds a check from a pattern or a command. Throws if the pattern is not a valid regular expression. */
export function checkOf(given: { pattern?: string; command?: string; paths: string[] }): Check | undefined {
  const { pattern, command, paths } = given;
  if (!pattern) return command?.trim() ? { kind: 'command', text: command, paths } : undefined;
  try {
    new RegExp(pattern);
  } catch (error) {
    throw new UserError(`${messageOf(error)}.`);
  }
  return { kind: 'pattern', text: pattern, paths };
}

export function ruleFile(pitfall: Pitfall, { kind, text, paths }: Check): string {
  const head = { [kind]: text, ...(paths.length > 0 && { paths }) };
  return withFrontMatter(head, page(`${pitfall.id}: ${inline(titleOf(pitfall))}`, inline(adviceOf(pitfall))));
}

/** Formats a pitfall as a SKILL.md in the Agent Skills format. */
export function skillFile(pitfall: Pitfall, name: string): string {
  const where = [...pitfall.paths, pitfall.command].filter(Boolean).join(', ');
  const description = oneLine(`${adviceOf(pitfall)}${where && ` Use when working with ${where}.`}`, 1024);
  const parts = partsOf(pitfall).map(([label, text]) => `${label}: ${inline(text)}`);
  return withFrontMatter({ name, description }, page(inline(titleOf(pitfall)), list(parts)));
}

export function guidanceLine(pitfall: Pitfall): string {
  const where = pitfall.paths.map(code).join(', ');
  return `- ${where && `In ${where}: `}${inline(adviceOf(pitfall))} (${pitfall.id})`;
}

function withFrontMatter(head: object, body: string): string {
  return `---\n${stringify(head, { lineWidth: 0 })}---\n\n${body}`;
}
