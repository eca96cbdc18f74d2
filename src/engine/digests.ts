import { createHash } from 'node:crypto';
import type { Evidence } from '../core/evidence';

const VARYING = /\bE\d+\b|duration_ms:? [\d.]+|\b\d+(\.\d+)? ?(ms|s|sec|seconds?)\b|\b\d\d:\d\d:\d\d(\.\d+)?/g;
const HIDES_EXIT_CODE = /\||;|\n/;
const RED =
  /^ *(not ok|FAIL|Traceback|panic:|\w*Error\b|error(\[\w+\])?:)|\b[1-9]\d* (failed|failing|errors?)\b|^[#ℹ ]*fail [1-9]/m;

export function digestOf(text: string): string {
  return createHash('sha1').update(text).digest('base64url').slice(0, 10);
}

/** A digest that ignores durations, times of day and evidence ids, so that a repeated result can be recognised. */
export function stableDigestOf(text: string): string {
  return digestOf(text.replace(VARYING, ''));
}

/**
 * What the patrol needs to know of a command's output: a digest, and whether it shows a failure that the exit code may
 * hide.
 */
export function outputSignature(command: string, output: string): Evidence['gist'] {
  const end = output.slice(-20_000);
  return { digest: stableDigestOf(end), looksRed: HIDES_EXIT_CODE.test(command) && RED.test(end) };
}
