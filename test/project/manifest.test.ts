import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifestFiles } from '../../.ci/manifest';
import { ROOT } from '../support/sources';

describe("the editor's manifest", () => {
  it('lists the commands as the source declares them', async () => {
    for (const [path, text] of Object.entries(await manifestFiles()))
      assert.equal(readFileSync(join(ROOT, path), 'utf8'), text, `${path} is out of date. Run "npm run manifest".`);
  });
});
