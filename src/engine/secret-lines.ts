import { unlessOffline } from '../addons/remote/schema/machine';
import { secretsOf } from '../core/scope';
import { MASKED, maskOf } from '../platform/workspace/secrets';
import type { Session } from './session';

const MASKED_LINE = '[a line of a secret file]';
const MAX_FILES = 50;
const MAX_LINES = 500;
/** A shorter line, such as `PORT=3000`, could appear in any output, so it is not masked. */
const SHORTEST_LINE = 12;

/**
 * Returns a function that masks the lines of secret files in a command's output, which covers `cat .env` and a broad
 * `grep`. It reads the secret files at the root, and those that git does not ignore. It also masks the values of `.env`
 * files, for text that has not come through the workspace, such as an MCP server's.
 */
export async function secretLineMask({ mission, workspace }: Session): Promise<(output: string) => string> {
  const paths = [...new Set([...(await workspace.entries('')), ...(await workspace.files())])];
  const secrets = paths.filter(secretsOf(mission.options.secrets)).slice(0, MAX_FILES);
  const contents = await Promise.all(
    secrets.map((path) => workspace.read(path, { offset: 1, limit: MAX_LINES }).catch(unlessOffline({ lines: [] }))),
  );
  const lines = contents
    .flatMap((content): string[] => content.lines)
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_LINE && !line.startsWith('#'))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_LINES);
  const maskValues = maskOf(await workspace.envSecrets(), 1);
  return (output) => lines.reduce((masked, line) => masked.replaceAll(line, MASKED_LINE), maskValues(output));
}

/** True if a secret was masked in this output. An image that came with it may show the secret, and cannot be masked. */
export function hasMaskedText(output: string): boolean {
  return output.includes(MASKED_LINE) || output.includes(MASKED);
}
