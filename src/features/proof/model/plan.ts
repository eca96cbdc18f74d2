import type { Assertion, Project, Service } from '../../../core/plan';
import { COMMAND_KINDS, type ProofPlan } from '../schema/proof';

/**
 * Pins what a proof will run. A command of several packages is named like `test:web`, and runs with its kind. `optional`
 * names the commands that may be missing.
 */
export function proofPlan(
  { commands, settings = {}, services }: Project,
  assertions: Assertion[],
  terms: Omit<ProofPlan, 'install' | 'commands' | 'assertions' | 'services'>,
  optional: string[] = [],
): ProofPlan {
  const folder = settings.install?.cwd;
  return {
    install: commands.install && folder ? `cd '${folder}' && ${commands.install}` : commands.install,
    commands: COMMAND_KINDS.flatMap((kind) =>
      Object.entries(commands)
        .filter(([name]) => name === kind || (name.startsWith(`${kind}:`) && settings[name]?.paths !== undefined))
        .map(([name, command]) => {
          const { cwd, report, timeout = terms.timeoutSeconds } = settings[name] ?? {};
          const isOptional = optional.includes(name) || undefined;
          return { name, kind, command, cwd, report, timeoutSeconds: timeout, isOptional };
        }),
    ),
    assertions: assertions.map((assertion) => {
      const { id, title, kind, check } = assertion;
      const needed = servicesFor(assertion, services).map(({ name }) => name);
      if (needed.length === 0) return { id, title, kind, check };
      return {
        id,
        title,
        kind,
        check,
        usesServices: true,
        onlyServices: needed.length < services.length ? needed : undefined,
      };
    }),
    services: assertions.some((each) => usesServices(each, services)) ? services : undefined,
    ...terms,
  };
}

/**
 * Returns the services to start for an assertion's check. If it names the ports of some, it gets those, any that has no
 * port, and what they depend on. Otherwise there is no telling, and it gets them all.
 */
export function servicesFor(assertion: Assertion, services: Service[]): Service[] {
  if (!usesServices(assertion, services)) return [];
  const isNamedIn = (text = '', { port }: Service): boolean => new RegExp(`:${port}(?!\\d)`).test(text);
  if (!services.some((each) => isNamedIn(assertion.check, each))) return services;
  const needed = new Set(services.filter((each) => each.port === undefined || isNamedIn(assertion.check, each)));
  for (const { dependsOn, start } of needed)
    for (const other of services) if (dependsOn.includes(other.name) || isNamedIn(start, other)) needed.add(other);
  return services.filter((each) => needed.has(each));
}

/** Whether to start the project's services for an assertion's check: it needs them, and does not start one itself. */
export function usesServices({ check, surface = 'cli' }: Assertion, services: Service[]): boolean {
  if (!check || services.length === 0 || services.some(({ start }) => check.includes(start))) return false;
  return surface !== 'cli' || services.some(({ port }) => port !== undefined && check.includes(`:${port}`));
}
