import * as z from 'zod';

/** Globs relative to the repository, as people wrote them. Forbidden wins; an empty `allow` allows all else. */
export const Scope = z.object({ allow: z.array(z.string()), forbid: z.array(z.string()) });
export type Scope = z.infer<typeof Scope>;

/** `text` is the owner's own words, without front matter. */
export const Goal = z.object({ title: z.string(), text: z.string(), scope: Scope });
export type Goal = z.infer<typeof Goal>;

export const Surface = z.enum(['cli', 'api', 'ui', 'data', 'flow']);
export type Surface = z.infer<typeof Surface>;

export const Assertion = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  surface: Surface.optional(),
  /** `new` is behaviour that the change adds, so its check must fail without it. `keep` is what it must not break. */
  kind: z.enum(['new', 'keep']).optional(),
  /** `tool` and `evidence` are hints for Acceptance, in prose. They are never run. */
  tool: z.string().optional(),
  evidence: z.string().optional(),
  /** A command that decides the assertion by its exit code. */
  check: z.string().optional(),
});
export type Assertion = z.infer<typeof Assertion>;

/** `text` is the whole Markdown file, so that the owner's layout and prose survive. */
export const Contract = z.object({ text: z.string(), assertions: z.array(Assertion) });
export type Contract = z.infer<typeof Contract>;

export const FeatureStatus = z.enum(['pending', 'in_progress', 'completed', 'cancelled']);
export type FeatureStatus = z.infer<typeof FeatureStatus>;

export const Feature = z.object({
  id: z.string(),
  milestone: z.string(),
  description: z.string(),
  /** The ids of the features that must be done first. */
  dependsOn: z.array(z.string()),
  /** This list and the next two are prose for the agents. They are never run. */
  preconditions: z.array(z.string()),
  expectedBehavior: z.array(z.string()),
  verificationSteps: z.array(z.string()),
  /** Ids of the assertions that this feature makes true. */
  fulfills: z.array(z.string()),
  status: FeatureStatus,
});
export type Feature = z.infer<typeof Feature>;

export const Service = z.object({
  name: z.string(),
  start: z.string(),
  healthcheck: z.string().optional(),
  port: z.number().optional(),
  dependsOn: z.array(z.string()),
});
export type Service = z.infer<typeof Service>;

/** A milestone runs a command with `paths` only if one of those globs has changed. `timeout` is in seconds. */
export const CommandSettings = z.object({
  cwd: z.string().optional(),
  paths: z.array(z.string()).optional(),
  timeout: z.number().optional(),
  /** A path or glob, relative to `cwd`, of the JUnit XML reports that a test command writes. */
  report: z.string().optional(),
});
export type CommandSettings = z.infer<typeof CommandSettings>;

/** The content of `services.yaml`. `settings` are keyed by the command's name. */
export const Project = z.object({
  commands: z.record(z.string(), z.string()),
  settings: z.record(z.string(), CommandSettings).optional(),
  services: z.array(Service),
});
export type Project = z.infer<typeof Project>;

export const Survey = z.object({
  summary: z.string(),
  rows: z.array(z.object({ path: z.string(), finding: z.string() })),
  doubts: z.array(z.string()),
  /** Searches that must find nothing at the gate. `count` is the number of matches at the start. */
  sweeps: z.array(z.object({ pattern: z.string(), path: z.string(), count: z.number() })),
});
export type Survey = z.infer<typeof Survey>;

/** Until it is approved, a plan may lack its contract or its features. */
export const Plan = z.object({ goal: Goal, contract: Contract, features: z.array(Feature), project: Project });
export type Plan = z.infer<typeof Plan>;

/**
 * Returns the milestones in order of first appearance, but each after those that it depends on. Leaves out any whose
 * features are all cancelled.
 */
export function milestonesOf(features: Feature[]): string[] {
  const left = milestoneGraph(features);
  const ordered: string[] = [];
  while (left.size > 0) {
    const names = [...left.keys()];
    // The readiness check rejects a cycle of milestones. Here it is enough that none is dropped.
    const next = names.find((name) => !left.get(name)?.some((other) => left.has(other))) ?? names[0] ?? '';
    ordered.push(next);
    left.delete(next);
  }
  return ordered;
}

/** Maps each milestone to the others that hold features it depends on. Ignores cancelled features. */
export function milestoneGraph(features: Feature[]): Map<string, string[]> {
  const live = features.filter((feature) => feature.status !== 'cancelled');
  const milestoneOf = new Map(live.map((feature) => [feature.id, feature.milestone]));
  const graph = new Map<string, Set<string>>();
  for (const { milestone, dependsOn } of live) {
    const awaited = graph.get(milestone) ?? new Set();
    graph.set(milestone, awaited);
    for (const id of dependsOn) {
      const other = milestoneOf.get(id);
      if (other !== undefined && other !== milestone) awaited.add(other);
    }
  }
  return new Map([...graph].map(([milestone, awaited]) => [milestone, [...awaited]]));
}

const EXTENSION =
  /\.([cm]?[jt]sx?|json[c5]?|ya?ml|toml|ini|cfg|xml|mdx?|markdown|rst|adoc|tex|txt|csv|svg|html?|s?css|less|vue|svelte|astro|pyi?|ipynb|go|rs|java|kts?|gradle|scala|swift|dart|rb|erb|exs?|lua|php|cs|[ch]|cc|[ch]pp|sh|ps1|sql|proto|graphql|tf)$/;
/** Matches a product's name that looks like a file's, such as Node.js. */
const PRODUCT = /^[A-Z][a-z]+\.js$/;

/** Returns the files and folders that a feature's description and expected behaviour mention. */
export function filesOf({ description, expectedBehavior }: Feature): string[] {
  const words = [description, ...expectedBehavior].join(' ').match(/[\w@./*-]{1,200}/g) ?? [];
  const paths = words.map((word) => word.replace(/^\.\/|\.+$/g, ''));
  const isPath = (word: string): boolean =>
    /^\.?\w/.test(word) && (word.endsWith('/') || (EXTENSION.test(word) && !PRODUCT.test(word)));
  return [...new Set(paths.filter(isPath))];
}

export function isUnfinished({ status }: { status: FeatureStatus }): boolean {
  return status === 'pending' || status === 'in_progress';
}
