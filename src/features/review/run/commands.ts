import { isDeepStrictEqual } from 'node:util';
import type { CommandOf } from '../../../app/commands';
import type { Outcome } from '../../../core/owner-command';
import type { CommandHandlers } from '../../../engine/command-handlers';
import type { Session } from '../../../engine/session';
import { oneLine } from '../../../lib/text';
import type { REVIEW_COMMANDS } from '../model/commands';
import { review } from './review';

const MAX_ERRORS = 20;

export const REVIEW_HANDLERS: CommandHandlers<typeof REVIEW_COMMANDS> = {
  review: (session, command) => review(session, { ...command, unattended: false }),
  report_errors: reportErrors,
};

/** Records the editor's errors as findings, but only for a file that the mission changed, and only until it is done. */
function reportErrors(session: Session, { path, errors }: CommandOf<'report_errors'>): Outcome {
  const {
    proof,
    development: { touched },
    review: { findings: raised },
  } = session.mission;
  const findings = errors.slice(0, MAX_ERRORS).map(({ line, message }) => ({
    kind: 'defect' as const,
    path,
    line,
    text: `The editor reports: ${oneLine(message, 300)}`,
    evidence: [],
  }));
  const known = raised.filter((each) => each.by === 'editor' && each.path === path && each.state !== 'closed');
  const isSame = isDeepStrictEqual(new Set(known.map(({ text }) => text)), new Set(findings.map(({ text }) => text)));
  if (touched.has(path) && !proof && !isSame) session.record({ type: 'errors_reported', path, findings });
  return { text: '' };
}
