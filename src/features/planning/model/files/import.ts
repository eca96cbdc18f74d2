import { AGENT_FOLDER, PLAN_FILES } from '../../../../core/agent-folder';
import type { Problem } from '../../../../lib/source-file';
import { someOf } from '../../../../lib/text';

/** The output of `import --json`. `problems` refer to the copied files; fix them there, then resume the mission. */
export interface ImportReport {
  id: string;
  ready: boolean;
  problems: Problem[];
  taken: { file: string; to: string }[];
  left: { file: string; why: string }[];
  /** The parts of the plan that Master will write. */
  missing: ('contract' | 'features')[];
}

/**
 * Where an imported file goes: to the mission's files, the project's files, the reference pages, or nowhere (`why`).
 */
export type Destination = { mission: string } | { project: string } | { page: true } | { why: string };

export const NOTES = 'NOTES.md';
export const PAGES_FOLDER = 'imported';

const DESTINATIONS: [RegExp, Destination][] = [
  [/^(goal|mission|目标)\.md$/i, { mission: PLAN_FILES.goal }],
  [/^(validation[-_])?contract\.md$/i, { mission: PLAN_FILES.contract }],
  [/^features\.jsonc?$/i, { mission: PLAN_FILES.features }],
  [/^notes\.md$/i, { mission: NOTES }],
  [/^services\.ya?ml$/i, { project: AGENT_FOLDER.services }],
  [/^(library\/)?architecture\.md$/i, { project: AGENT_FOLDER.architecture }],
  [/^(library\/)?environment\.md$/i, { project: AGENT_FOLDER.environment }],
  [/^validation(-state\.json|\/)$/i, { why: 'earlier passes count as unproven' }],
  [/^init\.sh$/i, { why: `nothing runs it; name it as "install" in ${AGENT_FOLDER.services} if it is needed` }],
  [/\.md$/i, { page: true }],
];

/** `name` is relative to the folder that is imported, and ends with a slash if it is a folder. */
export function destinationOf(name: string): Destination {
  return DESTINATIONS.find(([pattern]) => pattern.test(name))?.[1] ?? { why: 'it is no part of a plan' };
}

/** True if this file marks its folder as a mission. NOTES.md alone does not, since it does not say what to do. */
export function isPlanFile(name: string): boolean {
  const destination = destinationOf(name);
  return 'mission' in destination && destination.mission !== NOTES;
}

/** Returns the imported notes, preceded by messages that point the agents to the other imported pages. */
export function importedNotes(notes: string, pages: string[]): string {
  const guides = pages.filter((path) => /\/agents\.md$/i.test(path));
  const others = pages.filter((path) => !guides.includes(path)).map((path) => `\`${path}\``);
  return [
    ...guides.map((path) => `- Read \`${path}\` before you begin, and keep to its boundaries and conventions.`),
    others.length > 0 && `- These earlier pages may help, but prove nothing: ${someOf(others, 20)}`,
    // Drop a title that directly precedes the first section, or it would be parsed as a message.
    `\n${notes.replace(/^\s*# .*\n+(?=## )/, '')}`,
  ]
    .filter(Boolean)
    .join('\n');
}
