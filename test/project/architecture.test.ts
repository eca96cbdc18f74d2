import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/sources';

const page = readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8');
const named = [...page.matchAll(/`([\w-]+\/[\w./-]*)`/g)].map(([, path]) => path);
const foldersIn = (path) => readdirSync(join(ROOT, path));

describe('the map of the architecture', () => {
  it('names only files and folders that exist', () => {
    const bases = ['', 'src', ...foldersIn('src/features').map((feature) => `src/features/${feature}`)];
    assert.notEqual(named.length, 0);
    assert.deepEqual(
      named.filter((path) => !bases.some((base) => existsSync(join(ROOT, base, path)))),
      [],
    );
  });

  it('has every folder, and the features in the order that the import rules enforce', () => {
    const rules = readFileSync(join(ROOT, '.dependency-cruiser.js'), 'utf8');
    const features = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
    const mapped = features(page, /^\| `features\/(\w+)\/`/gm);
    assert.deepEqual(mapped, features(rules, /^ {2}'features\/(\w+)',$/gm));
    assert.deepEqual(mapped.toSorted(), foldersIn('src/features'));
    assert.deepEqual(
      foldersIn('src').filter((folder) => folder !== 'features' && !named.includes(`${folder}/`)),
      [],
    );
  });
});
