import { describeEnding, type Evidence } from '../../core/evidence';
import { excerptWithErrors } from '../../lib/output/large-output';
import { testDigest } from '../../lib/output/test-digest';

/** In characters: the longest output that is not summarised, and the limits of a digest and of an excerpt. */
const [SHORT, MAX_DIGEST, MAX_EXCERPT] = [2000, 8000, 16_000];
/** Matches a line of commands of which one prints a file. Its output is not summarised, even if it has test results. */
const SHOWS_FILE =
  /(?:^|[;&\n]) *(?:cat|head|tail|sed|grep|rg|git (?:diff|show|log))\b(?![^;&|\n]{0,200}(?:<<| >| -q))(?<!sed(?= -i))/;

/** Formats a command's result for a model, shortened to about `limit` characters. */
export function showEvidence(evidence: Evidence, output: string, limit: number): string {
  const { id, tainted, kind } = evidence;
  const what = { command: 'command', http: 'request', browser: 'page' }[kind];
  const shown = shortened(evidence, output.trimEnd(), limit);
  return `${tainted ? '' : `[evidence ${id}] `}The ${what} ${describeEnding(evidence)}.\n${shown || '(no output)'}`;
}

function shortened({ id, kind, command, timedOut }: Evidence, output: string, limit: number): string {
  if (output.length <= Math.min(SHORT, limit)) return output;
  // A run that timed out gets no digest, because what matters is where it stopped.
  const digest =
    kind === 'command' && !timedOut && !SHOWS_FILE.test(command) && testDigest(output, Math.min(limit, MAX_DIGEST));
  if (digest && (output.length > limit || digest.length < output.length * 0.6))
    return `${digest}\n[Cut down to counts and failures. recall ${id} has the rest, and can search it.]`;
  if (output.length <= limit) return output;
  const gap = (count: number): string => `[${count} characters left out. recall ${id} has them, and can search them.]`;
  return excerptWithErrors(output, Math.min(limit, MAX_EXCERPT), gap);
}
