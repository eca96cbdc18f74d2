import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

const DIST = join(__dirname, '../../../../dist');
const parts = () => readdirSync(join(DIST, 'parts')).filter((name) => name.endsWith('.js'));

/** These files, and the shared chunks that they load at once. */
function loadedWith(...paths) {
  const files = new Set(paths);
  for (const file of files) {
    for (const [, chunk] of readFileSync(file, 'utf8').matchAll(/require\("(\.[\w./]*chunk-\w+\.js)"\)/g))
      files.add(join(dirname(file), chunk));
  }
  return [...files];
}

describe("the extension's bundle", () => {
  it('is under 650 kB, with all that is loaded to show a mission', () => {
    const services = parts().find((name) => name.startsWith('services-'));
    const files = loadedWith(join(DIST, 'extension.js'), join(DIST, 'parts', services));
    const size = files.reduce((sum, file) => sum + statSync(file).size, 0);
    assert.ok(files.length > 2, 'No chunk was found.');
    assert.ok(size < 650_000, `It is ${size} bytes.`);
  });

  it('holds no browser driver in any part', () => {
    for (const name of parts())
      assert.ok(!readFileSync(join(DIST, 'parts', name), 'utf8').includes('playwright-core'), name);
  });
});
