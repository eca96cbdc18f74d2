import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What VS Code calls, under either launcher. The results go to a file, since code-server has no other way out. */
export async function run() {
  const results = [];
  const fail = (title, error) => results.push({ title, error: error?.stack ?? String(error) });
  try {
    const { default: Mocha } = await import('mocha');
    const mocha = new Mocha({ timeout: 180_000, forbidPending: true, reporter: function Silent() {} });
    mocha.addFile(join(__dirname, 'suite.js'));
    await new Promise((resolve) =>
      mocha
        .run(resolve)
        .on('pass', (test) => results.push({ title: `${test.fullTitle()} (${test.duration}ms)` }))
        .on('fail', (test, error) => fail(test.fullTitle(), error)),
    );
  } catch (error) {
    fail('loading the suite', error);
  }
  writeFileSync(`${process.env.HOST_RESULTS}.partial`, JSON.stringify(results));
  renameSync(`${process.env.HOST_RESULTS}.partial`, process.env.HOST_RESULTS);
}
