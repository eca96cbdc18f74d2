import { createHash, createHmac, randomUUID } from 'node:crypto';
import { post, standIn } from './http';

const REPOSITORY = { id: 7, full_name: 'acme/shop' };
const WEB = 'https://github.example/acme/shop';
const TOKEN = 'stand-in-token';
const SECRET = 'stand-in-secret';

const timeAt = (ms = Date.now()) => new Date(ms).toISOString().replace(/\.\d+/, '');
const refusal = (status, message) => ({ status, body: { message } });

/**
 * A stand-in for GitHub, not the service: the repository acme/shop, after the documented REST API and webhooks.
 * The token is that of the account "owner". `headOf` gives a branch's commit, or nothing if it was not pushed.
 */
export async function standInGitHub({ pageSize = 100, headOf = () => 'a'.repeat(40) } = {}) {
  const [issues, events, comments, reviews, runs, deliveries] = [[], [], [], [], [], []];
  let lastId = 1000;
  const logs = await standIn(({ url }) => ({ body: runs.find(({ id }) => url.pathname === `/${id}`).log }));
  const issueOf = (number) => issues.find((issue) => issue.number === Number(number));
  const pulls = () =>
    issues
      .filter(({ pull_request }) => pull_request)
      .map((pull) => ({ ...pull, pull_request: undefined, head: { ref: pull.branch, sha: headOf(pull.branch) } }));
  const announce = (event, action, payload) =>
    deliveries.push({ id: randomUUID(), event, body: JSON.stringify({ action, repository: REPOSITORY, ...payload }) });

  function open(login, { title, body = null, labels = [], at, ...more }) {
    const number = issues.length + 1;
    const times = { created_at: timeAt(at), updated_at: timeAt(at) };
    const issue = { number, title, body, user: { login }, html_url: `${WEB}/issues/${number}`, ...times, ...more };
    issues.push(Object.assign(issue, { labels: labels.map((name) => ({ name })) }));
    if (!issue.pull_request) announce('issues', 'opened', { issue });
    for (const name of labels) label(login, number, name, at);
    return number;
  }

  function label(login, number, name, at) {
    const issue = Object.assign(issueOf(number), { updated_at: timeAt(at) });
    if (!issue.labels.some((known) => known.name === name)) issue.labels.push({ name });
    events.push({ id: ++lastId, event: 'labeled', actor: { login }, label: { name }, issue, created_at: timeAt(at) });
    announce('issues', 'labeled', { issue, label: { name }, sender: { login } });
  }

  function comment(login, number, body, at) {
    const issue = Object.assign(issueOf(number), { updated_at: timeAt(at) });
    const id = ++lastId;
    const urls = { html_url: `${issue.html_url}#${id}`, issue_url: `${server.url}/repos/acme/shop/issues/${number}` };
    comments.push({ id, number: issue.number, body, user: { login }, created_at: timeAt(at), ...urls });
    announce('issue_comment', 'created', { issue, comment: comments.at(-1) });
    return comments.at(-1);
  }

  function review(login, number, state, body, remarks = []) {
    issueOf(number).updated_at = timeAt();
    const pull = pulls().find((pull) => pull.number === number);
    const made = { id: ++lastId, body, user: { login }, commit_id: pull.head.sha, submitted_at: timeAt() };
    reviews.push({
      ...made,
      number,
      remarks,
      state: state.toUpperCase(),
      html_url: `${WEB}/pull/${number}#${made.id}`,
    });
    announce('pull_request_review', 'submitted', { review: { ...reviews.at(-1), state }, pull_request: pull });
  }

  /** A finished run of the workflow "CI", whose one job printed `log`. */
  function run(branch, conclusion, log = '', { isFork = false } = {}) {
    const lines = [...log.split('\n'), '##[error]Process completed with exit code 1.', 'Cleaning up.'];
    const ours = isFork ? [] : pulls().filter(({ head }) => head.ref === branch);
    runs.push({
      ...{ id: ++lastId, run_attempt: 1, name: 'CI', status: 'completed', conclusion },
      ...{ head_branch: branch, head_sha: headOf(branch), repository: REPOSITORY },
      head_repository: isFork ? { id: 8 } : REPOSITORY,
      pull_requests: ours.map(({ number }) => ({ number, base: { repo: REPOSITORY } })),
      ...{ html_url: `${WEB}/actions/runs/${lastId}`, created_at: timeAt(), updated_at: timeAt() },
      log: lines.map((line) => `${new Date().toISOString()} ${line}\n`).join(''),
    });
    announce('workflow_run', 'completed', { workflow_run: runs.at(-1) });
  }

  function openPull({ title, body, head, base }) {
    if (!headOf(head)) return refusal(422, 'Validation Failed: the head is invalid');
    if (pulls().some(({ branch }) => branch === head)) return refusal(422, 'A pull request already exists');
    open('owner', { title, body, branch: head, base: { ref: base }, pull_request: {} });
    return { status: 201, body: pulls().at(-1) };
  }

  function page({ url, headers }, items, wrap = (shown) => shown) {
    const size = Math.min(pageSize, Number(url.searchParams.get('per_page') ?? 30));
    const number = Number(url.searchParams.get('page') ?? 1);
    const body = wrap(items.slice((number - 1) * size, number * size));
    const etag = `W/"${createHash('sha256').update(JSON.stringify(body)).digest('hex')}"`;
    if (headers['if-none-match'] === etag) return { status: 304, headers: { etag } };
    const next = new URL(url);
    next.searchParams.set('page', String(number + 1));
    return { body, headers: { etag, ...(number * size < items.length && { link: `<${next}>; rel="next"` }) } };
  }

  function sorted({ url }, items, usual) {
    const field = `${url.searchParams.get('sort') ?? 'created'}_at`;
    const rising = items.toSorted((a, b) => a[field].localeCompare(b[field]));
    return (url.searchParams.get('direction') ?? usual) === 'desc' ? rising.reverse() : rising;
  }

  const at = (items, number) => items.filter((item) => item.number === Number(number));
  const routes = {
    'GET /issues': (request) => page(request, sorted(request, issues, 'desc')),
    'GET /issues/events': (request) => page(request, sorted(request, events, 'desc')),
    'GET /issues/comments': (request) => page(request, sorted(request, comments, 'asc')),
    'GET /issues/N': (_, number) => ({ body: issueOf(number) }),
    'GET /issues/N/comments': (request, number) => page(request, at(comments, number)),
    'POST /issues/N/comments'(request, number) {
      const { body } = JSON.parse(request.body);
      if (!issueOf(number)) return refusal(404, 'Not Found');
      return body.length > 65536
        ? refusal(422, 'Body is too long')
        : { status: 201, body: comment('owner', number, body) };
    },
    'GET /pulls'(request) {
      const head = request.url.searchParams.get('head');
      const matching = pulls().filter(({ branch }) => !head || head === `acme:${branch}`);
      return page(request, sorted(request, matching, 'desc'));
    },
    'POST /pulls': ({ body }) => openPull(JSON.parse(body)),
    'PATCH /pulls/N': ({ body }, number) => ({ body: Object.assign(issueOf(number), JSON.parse(body)) }),
    'GET /pulls/N/reviews': (request, number) => page(request, at(reviews, number)),
    'GET /pulls/N/reviews/N/comments': (request, _, id) => page(request, reviews.find((r) => r.id === +id).remarks),
    'GET /actions/runs': (request) =>
      page(request, runs.toReversed(), (workflow_runs) => ({ total_count: runs.length, workflow_runs })),
    'GET /actions/runs/N/attempts/N/jobs'(_, id) {
      const { conclusion } = runs.find((run) => run.id === +id);
      return { body: { jobs: [{ id: +id, name: 'test', conclusion, steps: [{ name: 'Run tests', conclusion }] }] } };
    },
    'GET /actions/jobs/N/logs': (_, id) => ({ status: 302, headers: { location: `${logs.url}/${id}` } }),
  };

  const server = await standIn((request) => {
    if (!request.headers['user-agent']) return refusal(403, 'A User-Agent header is required');
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return refusal(401, 'Bad credentials');
    const route = routes[request.line.replace('/repos/acme/shop', '').replace(/\d+/g, 'N')];
    return route ? route(request, ...(request.line.match(/\d+/g) ?? [])) : refusal(404, 'Not Found');
  });

  return {
    ...server,
    ...{ open, label, comment, review, run, issueOf, pulls, comments, deliveries, logs },
    env: { GITHUB_API_URL: server.url, GITHUB_TOKEN: TOKEN },
    hookEnv: { GITHUB_WEBHOOK_SECRET: SECRET },
    /** Sends one of `deliveries` to a listener. Sending it again is a redelivery. */
    deliver: (address, { id, event, body }, secret = SECRET) =>
      post(`${address}/github`, body, {
        'x-github-delivery': id,
        'x-github-event': event,
        'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
      }),
    close: () => [server.close(), logs.close()],
  };
}
