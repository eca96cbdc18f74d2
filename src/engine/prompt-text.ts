import { missionFile, PLAN_FILES } from '../core/agent-folder';
import { type Mission, windowOf } from '../core/mission';
import type { Assertion, Plan } from '../core/plan';
import { excerpt } from '../lib/text';

/** A file that tells agents about the project: an AGENTS.md, a rule, or the architecture notes. */
export interface ProjectNote {
  path: string;
  text: string;
}

/** What opens each conversation: the goal and the scope. */
export function background(mission: Mission): string {
  const { goal } = mission.plan;
  const path = missionFile(mission.id, PLAN_FILES.goal);
  const text = excerpt(goal.text.trim(), share(mission, 0.2), () => `[Cut here. The whole goal is in ${path}.]`);
  return sections(section('Goal', text), section('Scope', describeScope(mission)));
}

/** What is known of the project. */
export function projectBackground(mission: Mission, notes: ProjectNote[]): string {
  return sections(
    section("The project's commands and services", describeProject(mission.plan)),
    ...projectNotes(notes, share(mission, 0.12)),
  );
}

/** A nested guide, for when the work has reached its folder. */
export function guideBackground(mission: Mission, notes: ProjectNote[]): string {
  return sections(...projectNotes(notes, share(mission, 0.1)));
}

export function fileTag(path: string): string {
  return `<file path="${path}">`;
}

/** How many characters fill this part of the model's window. */
export function share(mission: Mission, part: number): number {
  return Math.floor(Math.min(windowOf(mission), 200_000) * 3 * part);
}

export function describeScope({ plan, fence: { grants } }: Mission): string {
  const { scope } = plan.goal;
  return bullets([
    ...(scope.allow.length > 0 ? [`Only these may change: ${scope.allow.join(', ')}`] : []),
    ...(scope.forbid.length > 0 ? [`These must not change: ${scope.forbid.join(', ')}`] : []),
    ...(grants.length > 0 ? [`The owner made an exception for: ${grants.join(', ')}`] : []),
  ]);
}

function describeProject({ project }: Plan): string {
  return bullets([
    ...Object.entries(project.commands).map(
      ([name, command]) =>
        `${name}: ${command}${project.settings?.[name]?.cwd ? ` (in ${project.settings[name].cwd})` : ''}`,
    ),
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

/** Whole files for as long as there is room. The rest are named, to be read when they matter. */
function projectNotes(notes: ProjectNote[], room: number): string[] {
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

export function describeAssertion({ id, title, description, surface, tool, evidence, check }: Assertion): string {
  const details = [
    description,
    !check && surface && `Surface: ${surface}`,
    !check && tool && `Tool: ${tool}`,
    !check && evidence && `Evidence: ${evidence}`,
    check && `Check: ${check}`,
  ];
  return [`${id}: ${title}`, ...details.filter(Boolean)].join('\n');
}

type Part = string | false | undefined;

/** Nothing at all when there is no body. */
export function section(title: string, body: Part): string {
  return body ? `## ${title}\n${body}` : '';
}

export function sections(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');
}
