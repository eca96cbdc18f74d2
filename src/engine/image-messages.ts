import { posix } from 'node:path';
import { unlessOffline } from '../addons/remote/schema/machine';
import { missionFile } from '../core/agent-folder';
import { type Attachment, type Image, MAX_IMAGES_AT_ONCE, omittedImageLabel } from '../core/image';
import type { Goal } from '../core/plan';
import { imageLinksIn, isUrl } from '../lib/image-links';
import { memoize } from '../lib/memoize';
import { loadAttachment } from '../platform/store/attachment-files';
import type { PendingMessage } from './agent/agent';
import type { Session } from './session';
import { readablePath } from './tools/read';

/** Caches each goal's links, which are needed before every model request. */
const linksOf = memoize((goal: Goal) => imageLinksIn(goal.text));

/** The images that were stored when the mission started, and those that the owner has since pasted into GOAL.md. */
export function goalImageMessages(session: Session): PendingMessage[] {
  const { plan, goalImages } = session.mission;
  const links = linksOf(plan.goal);
  const stored = goalImages.filter(({ link }) => link === undefined || links.includes(link));
  const others = links.filter((link) => !stored.some((each) => each.link === link));
  return [
    ...attachmentMessages(session, 'goal', stored),
    ...others
      .slice(0, Math.max(MAX_IMAGES_AT_ONCE - stored.length, 0))
      .map((link) => imageMessage(`image:link:${link}`, link, () => linkedImage(session, link))),
  ];
}

/** `source` identifies the goal or the message that the images came with. */
export function attachmentMessages(
  { store }: Session,
  source: string,
  attachments: Attachment[] = [],
): PendingMessage[] {
  return attachments.map((each) =>
    imageMessage(`image:${source}:${each.digest}`, each.name, () => Promise.resolve(loadAttachment(store, each))),
  );
}

function imageMessage(key: string, name: string, load: () => Promise<Image | undefined>): PendingMessage {
  let loading: Promise<Image | undefined> | undefined;
  const image = (): Promise<Image | undefined> => (loading ??= load());
  return {
    key,
    isWhole: true,
    text: async () => ((await image()) ? '' : omittedImageLabel(name.slice(0, 100), 'it could not be loaded')),
    images: async () => [await image()].flatMap((each) => each ?? []),
  };
}

/** Follows a link in GOAL.md, to no file that the `read` tool would refuse. */
async function linkedImage({ mission, home }: Session, link: string): Promise<Image | undefined> {
  if (isUrl(link)) return undefined;
  const written = posix.join(link.startsWith('/') ? '.' : missionFile(mission.id, ''), link);
  const read = async (): Promise<Image | undefined> => {
    const path = await readablePath({ mission, workspace: home }, written);
    const { image } = await home.read(path, { offset: 1, limit: 1, withImage: true });
    return image && { ...image, name: link };
  };
  return read().catch(unlessOffline(undefined));
}
