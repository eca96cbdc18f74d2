import { stripVTControlCharacters } from 'node:util';
import { UserError } from '../../../../../lib/user-error';
import type { GitHubApi } from './api';
import { Jobs, type Run } from './schemas';

export const FAILED = ['failure', 'timed_out', 'startup_failure'];

const MAX_JOBS = 3;
const KEPT_CHARACTERS = 1 << 20;
const SHOWN_CHARACTERS = 6000;

/** Describes the first few failed jobs of a run: the failed step, and the log up to the last error. */
export async function failuresOf(api: GitHubApi, repository: string, run: Run): Promise<string[]> {
  const actions = `/repos/${repository}/actions`;
  const { jobs } = await api
    .get(`${actions}/runs/${run.id}/attempts/${run.run_attempt}/jobs?per_page=100`, Jobs)
    .catch((error: unknown) => {
      if (error instanceof UserError) return { jobs: [] };
      throw error;
    });
  const failures: string[] = [];
  for (const job of jobs.filter(({ conclusion }) => FAILED.includes(conclusion)).slice(0, MAX_JOBS)) {
    const step = job.steps.find(({ conclusion }) => FAILED.includes(conclusion));
    // Logs are on another host, which a firewall may block. Report the failure even without them.
    const log = await logOf(api, `${actions}/jobs/${job.id}/logs`).catch(() => 'Its log could not be fetched.');
    failures.push(`The job "${job.name}" failed${step ? ` at the step "${step.name}"` : ''}.\n${log}`);
  }
  return failures;
}

async function logOf(api: GitHubApi, path: string): Promise<string> {
  const { data } = await api.call('GET', path, { raw: true });
  const decoder = new TextDecoder();
  let end = '';
  for await (const bytes of data as AsyncIterable<Uint8Array>) {
    end = (end + decoder.decode(bytes, { stream: true })).slice(-KEPT_CHARACTERS);
  }
  const log = stripVTControlCharacters(end).replace(/^\d{4}-[\d-]+T[\d:.]+Z /gm, '');
  // The output after the last error is only the CI runner's cleanup.
  const error = log.lastIndexOf('##[error]');
  const cut = error < 0 ? -1 : log.indexOf('\n', error);
  return (cut < 0 ? log : log.slice(0, cut)).slice(-SHOWN_CHARACTERS).trim();
}
