import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Session } from '../../../engine/session';
import { briefFacts } from './facts';
import { fewGuides, guideIn, noteText, readGuide } from './guides';
import { projectBackground, type ProjectNote } from './project-text';

/** Tells a conversation about the project: its commands, its services and the files written for agents. */
export function projectMessages(session: Session): PendingMessage[] {
  return [{ key: 'project', text: async () => projectBackground(session.mission, await projectNotes(session)) }];
}

/** Reads the files that tell agents about the project, the most general first. Skips templates that are still empty. */
async function projectNotes(session: Session): Promise<ProjectNote[]> {
  const workspace = session.home;
  const rootGuide = await guideIn(workspace, '');
  const rules = (await workspace.entries(AGENT_FOLDER.rules)).filter((name) => /\.md$/i.test(name));
  const paths = [
    AGENT_FOLDER.architecture,
    AGENT_FOLDER.environment,
    ...rules.map((name) => `${AGENT_FOLDER.rules}/${name}`),
  ];
  const notes = [
    ...(rootGuide ? await readGuide(session, rootGuide) : []),
    ...(await Promise.all(paths.map(async (path) => ({ path, text: await noteText(workspace, path) })))),
    { path: AGENT_FOLDER.facts, text: briefFacts(await noteText(workspace, AGENT_FOLDER.facts)) },
    ...(await fewGuides(session)),
  ];
  // Several guides may import the same file.
  const distinct = new Map(notes.map((note) => [note.path, note]));
  return [...distinct.values()].filter(({ text }) => !/^(#[^\n]*)?$/.test(text));
}
