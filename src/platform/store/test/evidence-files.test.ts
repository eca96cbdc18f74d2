import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { scratchFolder } from '../../../../test/support/scratch';
import { OutputFile, outputOf } from '../evidence-files';
import { evidenceFile, missionStore } from '../layout';

describe("a command's stored output", () => {
  it('keeps its start and its latest end past the cap, and names the gap', () => {
    const store = missionStore(scratchFolder(), 'mission');
    const file = new OutputFile(store, 'E1', 4 << 20);
    file.add('first\n');
    for (const last of ['once\n', 'twice\n']) {
      for (let piece = 0; piece < 100; piece++) file.add('中文\n'.repeat(10_000));
      file.add(last);
      file.flush();
    }
    const stored = readFileSync(evidenceFile(store, 'E1'), 'utf8');
    const [gap, lost] = /\n\[(\d+) bytes of output are not stored: the limit is 4 MB\]\n/.exec(stored)!;
    assert.ok(Buffer.byteLength(stored) <= (4 << 20) + gap.length);
    assert.equal(Buffer.byteLength(stored) - gap.length + Number(lost), 200 * 70_000 + 'first\nonce\ntwice\n'.length);
    const read = outputOf(store, 'E1');
    assert.ok(/^first\n[中文\n]+\[\d+ bytes left out here[^]+\ntwice\n$/.test(read) && !read.includes('\uFFFD'));
    assert.ok(Buffer.byteLength(read) < (2 << 20) + 100);
  });
});
