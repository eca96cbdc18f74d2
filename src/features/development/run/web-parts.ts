import { filesOf, type Plan, type Service } from '../../../core/plan';

const PAGE_FILE = /\.(html?|[jt]sx|vue|svelte|s?css)$/;
const PAGE_WORDS =
  /\b([Vv]ite|React|Vue|Svelte|Angular|Next\.js|[Ww]eb ?(page|app|site)s?|[Ff]ront-?end|in (a|the) browser)\b/;
const SERVER_WORDS = /\b((GET|POST|PUT|PATCH|DELETE) \/|localhost:\d|127\.0\.0\.1:\d)/;
const DATA_STORE = /postgres|mysql|maria|redis|valkey|mongo|memcache|rabbit|kafka|\b(db|database)\b/i;

/** Judges from the plan whether the work involves an HTTP server, and pages. The plan also covers an empty folder. */
export function webPartsOf({ goal, contract, features, project }: Plan): { hasServer: boolean; hasPages: boolean } {
  const surfaces = new Set(contract.assertions.map(({ surface }) => surface));
  const texts = [
    goal.text,
    contract.text,
    ...features.flatMap(({ description, expectedBehavior }) => [description, ...expectedBehavior]),
    ...project.services.map(({ start }) => start),
  ];
  const hasService = project.services.some(mayServeHttp);
  const isApi = surfaces.has('api') || texts.some((text) => SERVER_WORDS.test(text));
  const hasPages =
    surfaces.has('ui') ||
    texts.some((text) => PAGE_WORDS.test(text)) ||
    features.flatMap(filesOf).some((path) => PAGE_FILE.test(path)) ||
    (hasService && !isApi);
  return { hasServer: hasService || isApi || hasPages, hasPages };
}

function mayServeHttp({ name, start, port, healthcheck = '' }: Service): boolean {
  return /https?:\/\//.test(healthcheck) || (port !== undefined && !DATA_STORE.test(`${name} ${start}`));
}
