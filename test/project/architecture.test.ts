import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(__dirname, '../..');
const page = readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8');
const named = [...page.matchAll(/`([\w-]+\/[\w./-]*)`/g)].map(([, path]) => path);

describe('the map of the architecture', () => {
  it('names only files and folders that exist', () => {
    const places = named.filter((path) => !path.startsWith('dist/'));
    assert.notEqual(places.length, 0);
    assert.deepEqual(
      places.filter((path) => !existsSync(join(ROOT, path)) && !existsSync(join(ROOT, 'src', path))),
      [],
    );
  });

  it('has every layer', () => {
    assert.deepEqual(
      readdirSync(join(ROOT, 'src')).filter((layer) => !named.includes(`${layer}/`)),
      [],
    );
  });
});
