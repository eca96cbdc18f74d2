import assert from 'node:assert/strict';
import { scratchRepository } from '../../../../test/support/scratch';
import { useCheckouts } from '../../../platform/workspace/test/checkouts';
import { effectsOfBuilds } from '../run/build-effects';

describe('what a build leaves behind', () => {
  const { checkoutOf } = useCheckouts();

  it('is judged by its command, and by the scripts that it runs', async () => {
    const scripts = { build: 'tsc -p .', types: 'tsc --noEmit', image: 'tsc && docker build .' };
    const files = { 'package.json': { scripts }, Makefile: 'all:\n\tcp app ~/bin\n' };
    const { checkout, switchTo } = await checkoutOf(scratchRepository(files));
    await switchTo();
    const expected = {
      'go build -o /dev/null ./...': 'none',
      'npm run types': 'none',
      'go build -o bin ./...': 'inside',
      'npm run build': 'inside',
      'go build -o /opt/shop ./...': 'outside',
      'npm run image': 'outside',
      make: 'outside',
      'npm run build --workspaces': 'outside',
      'cd web && npm run build': 'outside',
      'turbo build': 'outside',
      'cd web && make -C lib': 'outside',
      'dotnet build': 'outside',
    };
    for (const [command, effects] of Object.entries(expected))
      assert.equal(await effectsOfBuilds(checkout, [{ command }]), effects, command);
  });
});
