import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { environmentFor, KEY } from '../../../../test/support/cli';
import { requestFor, routerRig } from '../../../../test/support/router';
import { readModelSettings } from '../../../core/models/settings';
import { askRouter } from '../client/router-process';

describe('a running router that is given other models', () => {
  let rig;
  afterEach(() => rig?.close());

  it('routes the request that was stuck, and resumes the mission that its model had paused', async () => {
    rig = await routerRig({ triggers: { inbox: true }, env: { OPENAI_API_KEY: 'a-wrong-key' } });
    const use = (more) =>
      askRouter(rig.repository, {
        type: 'use_models',
        settings: readModelSettings({ ...environmentFor(rig.model), ...more }),
      });
    const { master } = rig.scripts;
    rig.scripts.master = (request) =>
      request.model === 'retired' ? { status: 404, body: 'No such model' } : master(request);
    await rig.serve('--yes');
    await rig.write(requestFor('a'));
    await rig.sees(({ routing }) => /did not accept the API key/.test(routing.backoff?.reason));

    await use({ LONGHAUL_MODEL: 'retired' });
    await rig.hears(/task-1.*is paused/);
    await use({});
    await rig.hears(/task-1.*is done/);
    assert.equal(rig.requestsOf('master').filter(({ model }) => model === 'retired').length, 1);
    assert.ok(!readFileSync(rig.view.store.journal, 'utf8').includes(KEY));
  });
});
