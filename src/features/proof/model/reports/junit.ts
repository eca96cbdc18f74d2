import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { Report, ReportedTest } from './report';

/** An element's attributes, whose names begin with `@_`, and its children by their tag. */
type Element = Record<string, unknown>;

/** Reads a JUnit XML report. `cwd` is the absolute folder that the paths in it are relative to. */
export function readJunit({ path, text }: { path: string; text: string }, cwd: string): Report {
  const unreadable = { tests: [], gaps: [`${path} is not a whole JUnit XML report.`] };
  if (XMLValidator.validate(text) !== true) return unreadable;
  let document: Element;
  try {
    document = new XMLParser({ ignoreAttributes: false, htmlEntities: true, stopNodes: TEXT_ONLY }).parse(
      text,
    ) as Element;
  } catch {
    return unreadable;
  }
  if (!('testsuites' in document || 'testsuite' in document)) return unreadable;
  return { tests: testsIn(document, [], cwd), gaps: [] };
}

const TEXT_ONLY = ['system-out', 'system-err', 'failure', 'error'].map((tag) => `*.${tag}`);

function testsIn(element: Element, suites: string[], cwd: string): ReportedTest[] {
  const own = childrenOf(element, 'testcase').map((test): ReportedTest => {
    const [file, owner] = [attributeOf(test, 'file'), attributeOf(test, 'classname')];
    const hasFailed = 'failure' in test || 'error' in test;
    return {
      ...(file && { file: file.startsWith('/') ? file : `${cwd}/${file.replace(/^\.\//, '')}` }),
      titles: [...new Set([...suites, owner]), attributeOf(test, 'name')],
      outcome: hasFailed ? 'failed' : 'skipped' in test ? 'skipped' : 'passed',
    };
  });
  // A suite's own error is one outside its tests, such as a file that failed to load.
  if ('failure' in element || 'error' in element) own.push({ titles: suites, outcome: 'failed' });
  return [
    ...own,
    ...childrenOf(element, 'testsuites').flatMap((all) => testsIn(all, suites, cwd)),
    ...childrenOf(element, 'testsuite').flatMap((suite) =>
      testsIn(suite, [...suites, attributeOf(suite, 'name')], cwd),
    ),
  ];
}

function childrenOf(element: Element, tag: string): Element[] {
  return [element[tag] ?? []].flat().map((child) => (typeof child === 'object' ? (child as Element) : {}));
}

function attributeOf(element: Element, name: string): string {
  const value = element[`@_${name}`];
  return typeof value === 'string' ? value : '';
}
