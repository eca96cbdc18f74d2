import type { Mission } from '../../../core/mission';
import type { Plan } from '../../../core/plan';
import { bullets, fileTag, section, sections, share } from '../../../engine/prompt-text';

/** A file that tells agents about the project: an AGENTS.md, a rule, or the architecture notes. */
export interface ProjectNote {
  path: string;
  text: string;
}

/** Builds the part of a prompt that gives the project's commands, services and notes. */
export function projectBackground(mission: Mission, notes: ProjectNote[]): string {
  return sections(
    section("The project's commands and services", describeProject(mission.plan)),
    ...noteSections(notes, share(mission, 0.12)),
  );
}

/** Builds the message that gives a nested guide, once the work reaches its folder. */
export function guideBackground(mission: Mission, notes: ProjectNote[]): string {
  return sections(...noteSections(notes, share(mission, 0.1)));
}

function describeProject({ project }: Plan): string {
  return bullets([
    ...Object.entries(project.commands).map(([name, command]) => {
      const label =
        name === 'install'
          ? 'install (the runner does this in its own checkout; Development may, if its folder has no packages)'
          : name;
      return `${label}: ${command}${project.settings?.[name]?.cwd ? ` (in ${project.settings[name].cwd})` : ''}`;
    }),
    ...project.services.map(({ name, start, port, healthcheck, dependsOn }) =>
      [
        `Service ${name}: ${start}`,
        port && `port ${port}`,
        healthcheck && `health check: ${healthcheck}`,
        dependsOn.length > 0 && `needs ${dependsOn.join(', ')}`,
      ]
        .filter(Boolean)
        .join('; '),
    ),
  ]);
}

/** Includes whole files while they fit in `room` characters, and names the rest for the agent to read. */
function noteSections(notes: ProjectNote[], room: number): string[] {
  const unread: string[] = [];
  const shown = notes.flatMap(({ path, text }) => {
    if (text.length > room) {
      unread.push(path);
      return [];
    }
    room -= text.length;
    return [`${fileTag(path)}\n${text}\n</file>`];
  });
  const rule = 'Follow these. Of several AGENTS.md files, the one nearest to the file that you change wins.';
  const rest = unread.length > 0 && `Too long to show here, so read them: ${unread.join(', ')}`;
  return [section("The project's notes", notes.length > 0 && sections(rule, ...shown, rest))];
}
