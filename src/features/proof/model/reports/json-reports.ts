import * as z from 'zod';

import { parseJsonAs } from '../../../../lib/parse-json';
import type { Report, ReportedTest } from './report';

const Line = z.union([
  z.object({
    file: z.string().nullish(),
    titles: z.array(z.string()),
    outcome: z.enum(['passed', 'failed', 'skipped']),
  }),
  z.object({ gap: z.string() }),
  z.object({ end: z.literal(true) }),
]);

/** Reads the JSON lines that Longhaul's reporters for node:test, mocha, pytest and unittest write. */
export function readLines(text: string, runner: string): Report {
  const lines = text
    .split('\n')
    .filter(Boolean)
    .map((line) => parseJsonAs(Line, line));
  const tests = lines.flatMap((line) => (line && 'titles' in line ? { ...line, file: line.file ?? undefined } : []));
  const gaps = lines.flatMap((line) => (line && 'gap' in line ? line.gap : []));
  const isWhole = lines.every(Boolean) && lines.some((line) => line && 'end' in line);
  return { tests, gaps: isWhole ? gaps : [...gaps, `${runner} ended before it had reported all its tests.`] };
}

const Jest = z.object({
  wasInterrupted: z.boolean().optional(),
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      assertionResults: z.array(
        z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() }),
      ),
    }),
  ),
});

/** Reads jest's JSON report, which vitest writes too. */
export function readJest(text: string, runner: string): Report {
  const report = parseJsonAs(Jest, text);
  if (!report) return { tests: [], gaps: [`${runner} ended without a report.`] };
  const tests = report.testResults.flatMap(({ name: file, status, assertionResults }): ReportedTest[] => {
    const inside = assertionResults.map(({ ancestorTitles, title, status }): ReportedTest => ({
      file,
      titles: [...ancestorTitles, title],
      outcome: status === 'passed' || status === 'failed' ? status : 'skipped',
    }));
    const failedItself = status === 'failed' && !inside.some(({ outcome }) => outcome === 'failed');
    return failedItself ? [...inside, { file, titles: [], outcome: 'failed' }] : inside;
  });
  return { tests, gaps: report.wasInterrupted ? [`${runner} was interrupted.`] : [] };
}

const PlaywrightSuite = z.object({
  title: z.string(),
  file: z.string(),
  specs: z.array(
    z.object({ title: z.string(), tests: z.array(z.object({ projectName: z.string(), status: z.string() })) }),
  ),
  get suites() {
    return z.array(PlaywrightSuite).optional();
  },
});

const Playwright = z.object({
  config: z.object({ rootDir: z.string() }),
  suites: z.array(PlaywrightSuite),
  errors: z.array(z.object({ message: z.string().optional(), location: z.object({ file: z.string() }).optional() })),
});

export function readPlaywright(text: string): Report {
  const report = parseJsonAs(Playwright, text);
  if (!report) return { tests: [], gaps: ['Playwright ended without a report.'] };
  const testsOf = (suite: z.infer<typeof PlaywrightSuite>, file: string, titles: string[]): ReportedTest[] => [
    ...suite.specs.flatMap(({ title, tests }) =>
      tests.map(({ projectName, status }): ReportedTest => ({
        file,
        titles: [...titles, projectName ? `${title} [${projectName}]` : title],
        outcome: status === 'unexpected' ? 'failed' : status === 'skipped' ? 'skipped' : 'passed',
      })),
    ),
    ...(suite.suites ?? []).flatMap((inner) => testsOf(inner, file, [...titles, inner.title])),
  ];
  const errors = report.errors.filter(({ message }) => !message?.includes('No tests found'));
  return {
    tests: [
      ...report.suites.flatMap((suite) => testsOf(suite, `${report.config.rootDir}/${suite.file}`, [])),
      ...errors.flatMap(({ location }): ReportedTest[] =>
        location ? [{ file: location.file, titles: [], outcome: 'failed' }] : [],
      ),
    ],
    gaps: errors.map(({ message = '' }) => `Playwright failed outside any test: ${message.split('\n')[0]}`),
  };
}
