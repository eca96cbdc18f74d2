import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';

describe("the extension's bundle", () => {
  it('is under 600 kB', () => {
    const { size } = statSync(join(__dirname, '../../../dist/extension.js'));
    assert.ok(size < 600_000, `It is ${size} bytes.`);
  });
});
