import type { Role } from '../../../core/conversation';
import type { PendingMessage } from '../../../engine/agent/agent';
import { attachmentMessages } from '../../../engine/image-messages';
import { bullets, section, sections, share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import { excerpt, oneLine, someOf } from '../../../lib/text';

/** Tells a follow-up's conversations what the owner said, corrected, approved and showed in the earlier missions. */
export function followUpMessages(session: Session, role: Role): PendingMessage[] {
  const { mission } = session;
  const { after } = mission.planning;
  if (!after) return [];
  const { title, said, corrections, patternPaths, images } = after;
  const fitted = (texts: string[]): string => excerpt(bullets(texts), share(mission, 0.04), () => '[Cut for length.]');
  const text = (): string =>
    sections(
      `This mission follows a finished one: ${oneLine(title, 300)}. Where the present goal differs from what is below, the goal wins.`,
      section('What the owner said then. Some of it was only for that moment', fitted(said)),
      section("The owner's corrections, which still hold", fitted(corrections)),
      role === 'acceptance' && corrections.length > 0 && 'Work that goes against one is a finding of kind drift.',
      patternPaths.length > 0 && `The approved example, whose pattern to follow, is in ${someOf(patternPaths, 8)}.`,
      images.length > 0 && `The owner's images from then: ${images.map(({ name }) => name).join(', ')}.`,
    );
  return [{ key: 'follow-up', text }, ...attachmentMessages(session, 'earlier', images)];
}
