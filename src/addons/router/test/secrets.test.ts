import assert from 'node:assert/strict';
import { scratchRepository } from '../../../../test/support/scratch';
import { providerFor } from '../../../hosts/runner/open-provider';
import { findRepository } from '../../../platform/workspace/repository';

describe("a channel's secret in the owner's shell", () => {
  const added = { FEISHU_APP_SECRET: 'stand-in-0123456789', COPY_OF_IT: 'x-stand-in-0123456789' };
  before(() => Object.assign(process.env, added));
  after(() => Object.keys(added).forEach((name) => delete process.env[name]));

  it('reaches the commands of their own missions, and of no routed one', async () => {
    const repository = await findRepository(scratchRepository());
    const command = { command: 'test -n "$FEISHU_APP_SECRET$COPY_OF_IT"', timeoutSeconds: 60 };
    const exitCodeOf = async (origin) =>
      (
        await providerFor(repository, { remote: {}, threads: { origin } }, [])
          .workspace()
          .run(command, new AbortController().signal)
      ).exitCode;
    assert.deepEqual([await exitCodeOf(undefined), await exitCodeOf({ key: 'k' })], [0, 1]);
  });
});
