import { describeEnding, type Evidence } from '../../core/evidence';
import { excerptWithErrors } from '../../lib/output/large-output';
import { testDigest } from '../../lib/output/test-digest';

/** In characters: output that is always shown whole, and the most that a digest and an excerpt take. */
const [SHORT, MAX_DIGEST, MAX_EXCERPT] = [2000, 8000, 16_000];
/** Such a command shows a file, even if the file tells of tests. */
const SHOWS_FILE = /^\s*(?:cat|head|tail|sed|grep|rg|git (?:diff|show|log))\b[^;&\n]*$/;

/** A command's result as a model sees it. */
export function showEvidence(evidence: Evidence, output: string, limit: number): string {
  const { id, tainted, kind } = evidence;
  const what = { command: 'command', http: 'request', browser: 'page' }[kind];
  const shown = shortened(evidence, output.trimEnd(), limit);
  return `${tainted ? '' : `[evidence ${id}] `}The ${what} ${describeEnding(evidence)}.\n${shown || '(no output)'}`;
}

function shortened({ id, kind, command, timedOut }: Evidence, output: string, limit: number): string {
  if (output.length <= Math.min(SHORT, limit)) return output;
  // Of a run that hung, what matters is where it stood.
  const digest =
    kind === 'command' && !timedOut && !SHOWS_FILE.test(command) && testDigest(output, Math.min(limit, MAX_DIGEST));
  if (digest && (output.length > limit || digest.length < output.length * 0.6))
    return `${digest}\n[Cut down to counts and failures. recall ${id} has the rest, and can search it.]`;
  if (output.length <= limit) return output;
  const gap = (count: number): string => `[${count} characters left out. recall ${id} has them, and can search them.]`;
  return excerptWithErrors(output, Math.min(limit, MAX_EXCERPT), gap);
}
