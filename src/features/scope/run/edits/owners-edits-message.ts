import { openSlice } from '../../../../core/mission';
import { secretsOf } from '../../../../core/scope';
import type { PendingMessage } from '../../../../engine/agent/agent';
import { bullets, section, sections } from '../../../../engine/prompt-text';
import type { Session } from '../../../../engine/session';
import { someOf } from '../../../../lib/text';
import { othersLines } from './line-authors';

/**
 * Tells a new Development conversation of the owner's edits. Each was reported only once, to an earlier conversation,
 * and no tool refuses to overwrite it after that.
 */
export function ownersEditsMessage(session: Session): PendingMessage {
  return { key: 'owners-edits', text: () => describeOwnersEdits(session) };
}

async function describeOwnersEdits(session: Session): Promise<string> {
  const { mission, workspace } = session;
  const { touched } = mission.development;
  const [from, slice] = [mission.validation.baseline?.snapshot, openSlice(mission)];
  if (!from || touched.size + mission.edits.seen.size === 0) return '';
  const to = await workspace.snapshot();
  const isSecret = secretsOf(mission.options.secrets);
  const lines = await othersLines(session, { from, to, paths: [...touched].filter((path) => !isSecret(path)) });
  const isInReview = (line: string): boolean =>
    mission.review.history.some(({ edits }) => edits.includes(line.slice(line.indexOf(': ') + 2)));
  const untold = lines.filter((line) => !isInReview(line));
  const files = (slice ? await workspace.changes(slice.before, to) : [])
    .map(({ path }) => path)
    .filter((path) => mission.edits.seen.has(path) && !touched.has(path));
  return section(
    "The owner's edits during the mission: keep them",
    sections(
      bullets(untold.slice(0, 30)),
      untold.length > 30 && 'There are more. Read a file before you rewrite it.',
      files.length > 0 && `Read these before you write them: ${someOf(files, 20)}`,
    ),
  );
}
