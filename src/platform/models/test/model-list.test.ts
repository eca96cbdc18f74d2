import assert from 'node:assert/strict';
import { endpointOf } from '../endpoint';
import { listModels } from '../model-list';
import { cleanUp, errorOf, plainServer } from './rig';

describe("a service's list of models (scripted)", () => {
  afterEach(cleanUp);

  async function listOf(status, body, more = {}) {
    const origin = await plainServer((_request, response) => response.writeHead(status).end(JSON.stringify(body)));
    return listModels(endpointOf({ baseUrl: `${origin}/v1`, model: '', apiKey: 'a-secret-key', ...more }));
  }

  it('is read in each of its shapes, without the models that take no tools', async () => {
    const data = [{ id: 'b' }, { id: 'a', supported_parameters: ['tools'] }, { id: 'c', supported_parameters: [] }, 7];
    assert.deepEqual(await listOf(200, { data }), ['a', 'b']);
    assert.deepEqual(await listOf(200, { models: [{ name: 'models/g' }] }, { provider: 'gemini' }), ['g']);
    assert.deepEqual(await listOf(200, 'Welcome'), []);
  });

  it('blames a wrong key without repeating it', async () => {
    const { diagnosis } = await errorOf(listOf(401, { error: { message: 'Bad key a-secret-key' } }));
    assert.deepEqual(diagnosis, { fault: 'key', said: 'HTTP 401: Bad key [key]' });
  });
});
