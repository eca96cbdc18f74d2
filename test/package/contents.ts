import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PROJECT } from '../editor/support/programs';

/** Terms that let a library be bundled into a work under the MIT licence, given a notice. */
const PERMISSIVE = ['MIT', 'ISC', 'BSD-2-Clause', 'BSD-3-Clause', 'Apache-2.0', 'CC-BY-4.0'];

export function assertNotices(text) {
  const listed = new Map([...text.matchAll(/^======== (\S+) \S+ \((.*)\)$/gm)].map(([, name, terms]) => [name, terms]));
  // The source maps tell what is bundled, by another way than the notices learn it.
  const mapped = ['cli', 'extension', 'example']
    .flatMap((name) => JSON.parse(readFileSync(join(PROJECT, `dist/${name}.js.map`), 'utf8')).sources)
    .flatMap((path) => /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  const bundled = new Set([...mapped, 'playwright-core', 'preact', '@vscode/codicons']);
  assert.ok(bundled.has('zod'));
  assert.deepEqual(
    [...bundled].filter((name) => !listed.has(name)),
    [],
  );
  assert.deepEqual(
    [...listed].filter(([, terms]) => !PERMISSIVE.includes(terms)),
    [],
  );
  for (const path of ['zod/LICENSE', 'playwright-core/NOTICE', 'playwright-core/lib/utilsBundle.js.LICENSE'])
    assert.ok(text.includes(readFileSync(join(PROJECT, 'node_modules', path), 'utf8').trim()), path);
}

/** Node would find a library there that the package lacks. */
export function assertNoModulesAbove(path) {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder))
    assert.ok(!existsSync(join(folder, 'node_modules')), `${folder} has node_modules.`);
}
