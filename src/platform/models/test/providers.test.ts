import assert from 'node:assert/strict';
import { providerAt, PROVIDERS } from '../../../core/models/providers';
import { modelNames, ModelSettings, readModelSettings, servedModel } from '../../../core/models/settings';
import { endpointOf } from '../endpoint';
import { cleanUp, client, delta, errorOf, events, FINE, finish, HELLO, plainServer, refusal, rig } from './rig';

const settingsOf = (variables) => readModelSettings({ LONGHAUL_MODEL: 'm', ...variables });
const endpointFor = (variables, role = 'master') => {
  // As a detached runner is handed them.
  const settings = ModelSettings.parse(JSON.parse(JSON.stringify(settingsOf(variables))));
  return endpointOf(servedModel(settings, settings.models[role]));
};
const LOCAL = { OPENAI_BASE_URL: 'http://local.invalid/v1', OPENAI_API_KEY: 'local' };
const AZURE = 'https://mine.openai.azure.com/openai';

describe("the models' settings", () => {
  it("knows each provider's own address", () => {
    for (const provider of Object.values(PROVIDERS).filter(({ baseUrl }) => baseUrl))
      assert.equal(providerAt(`${provider.baseUrl}/`), provider);
  });

  const bearer = (key) => ({ authorization: `Bearer ${key}` });
  const VERSION = { 'anthropic-version': '2026-10-21' };
  const reached = {
    'an unknown address': [LOCAL, 'chat', bearer('local')],
    'a key alone': [{ OPENAI_API_KEY: 'k' }, 'responses', bearer('k')],
    'a look-alike address': [
      { OPENAI_BASE_URL: 'https://api.anthropic.com.invalid', ANTHROPIC_API_KEY: 'k' },
      'chat',
      {},
    ],
    'a known host without TLS': [{ OPENAI_BASE_URL: 'http://api.deepseek.com', DEEPSEEK_API_KEY: 'k' }, 'chat', {}],
    'a known address': [{ OPENAI_BASE_URL: 'https://api.deepseek.com', DEEPSEEK_API_KEY: 'k' }, 'chat', bearer('k')],
    Azure: [{ OPENAI_BASE_URL: `${AZURE}/v1`, OPENAI_API_KEY: 'k' }, 'responses', { 'api-key': 'k' }],
    "Azure's older form": [
      { LONGHAUL_BASE_URL: `${AZURE}/deployments/d?api-version=1`, AZURE_OPENAI_API_KEY: 'k' },
      'chat',
      { 'api-key': 'k' },
    ],
    "a role's provider": [
      { ...LOCAL, LONGHAUL_PROVIDER_MASTER: 'Anthropic', ANTHROPIC_API_KEY: 'k' },
      'messages',
      { ...VERSION, 'x-api-key': 'k' },
    ],
    "OpenAI without another endpoint's key": [{ ...LOCAL, LONGHAUL_PROVIDER_MASTER: 'openai' }, 'responses', {}],
    "a role's address without the shared key": [
      { LONGHAUL_PROVIDER: 'llama.cpp', LONGHAUL_API_KEY: 'k', LONGHAUL_BASE_URL_MASTER: 'http://other.invalid' },
      'chat',
      {},
    ],
    "a gateway without its provider's key": [
      { LONGHAUL_PROVIDER: 'anthropic', LONGHAUL_BASE_URL: 'https://gate.invalid', ANTHROPIC_API_KEY: 'k' },
      'messages',
      VERSION,
    ],
    "a provider without its gateway's key": [
      { LONGHAUL_PROVIDER: 'anthropic', ANTHROPIC_BASE_URL: 'https://gate.invalid', ANTHROPIC_API_KEY: 'k' },
      'messages',
      VERSION,
    ],
    'a provider without the key of a gateway that is set by the older name': [
      { LONGHAUL_PROVIDER: 'openai', OPENAI_API_BASE: 'https://gate.invalid/v1', OPENAI_API_KEY: 'k' },
      'responses',
      {},
    ],
    'a chosen protocol': [
      { ...LOCAL, LONGHAUL_WIRE: 'messages' },
      'messages',
      { 'anthropic-version': '2023-06-01', 'x-api-key': 'local' },
    ],
  };
  for (const [name, [variables, ...expected]] of Object.entries(reached)) {
    it(`reaches ${name}`, () => {
      const { protocol, headers } = endpointFor(variables);
      assert.deepEqual([protocol, headers], expected);
    });
  }

  it('tells one name at two services apart, and gives each role its effort and fallback', () => {
    const settings = settingsOf({
      ...LOCAL,
      LONGHAUL_MODEL_FALLBACK: 'm',
      LONGHAUL_PROVIDER_FALLBACK: 'LM Studio',
      LONGHAUL_MODEL_MASTER_FALLBACK: 'big',
      LONGHAUL_MODEL_SPARE: 'spare',
      LONGHAUL_PROVIDER_SPARE: 'ollama',
      LONGHAUL_EFFORT: 'medium',
      LONGHAUL_EFFORT_MASTER: 'High',
    });
    assert.deepEqual(settings.fallbacks, { master: 'big', development: 'm@fallback', acceptance: 'm@fallback' });
    assert.deepEqual(settings.efforts, { master: 'high', development: 'medium', acceptance: 'medium' });
    assert.deepEqual(
      [...modelNames(settings), 'constructor'].map((name) => {
        const { model, baseUrl, apiKey } = servedModel(settings, name);
        return [model, new URL(baseUrl).host, apiKey];
      }),
      [
        ['m', 'local.invalid', 'local'],
        ['spare', 'localhost:11434', undefined],
        ['big', 'local.invalid', 'local'],
        ['m', 'localhost:1234', undefined],
        ['constructor', 'local.invalid', 'local'],
      ],
    );
  });

  const refused = [
    [{ ANTHROPIC_API_KEY: 'k' }, /No model endpoint/],
    [{ OPENAI_API_BASE: 'https://gate.invalid/v1', OPENAI_API_KEY: 'k' }, /Set OPENAI_BASE_URL/],
    [{ LONGHAUL_PROVIDER: 'claude' }, /LONGHAUL_PROVIDER must be one of openai, /],
    [{ LONGHAUL_PROVIDER: 'azure' }, /Set LONGHAUL_BASE_URL to yours/],
    [{ LONGHAUL_PROVIDER_DEVELOPMENT: 'vllm' }, /Set LONGHAUL_PROVIDER_MASTER/],
    [{ ...LOCAL, LONGHAUL_BASE_URL_MASTER: 'localhost:1' }, /LONGHAUL_BASE_URL_MASTER: /],
    [{ ...LOCAL, LONGHAUL_API_KEY_MASTER: 'k' }, /LONGHAUL_API_KEY_MASTER is for no endpoint/],
    [{ ...LOCAL, LONGHAUL_EFFORT: 'hard' }, /LONGHAUL_EFFORT must be one of none, /],
    [{ ...LOCAL, LONGHAUL_WIRE: 'grpc' }, /chat, responses, messages/],
  ];
  for (const [variables, message] of refused) {
    it(`refuses with ${message}`, () => assert.throws(() => settingsOf(variables), message));
  }
});

describe("providers' own ways, against a scripted service", () => {
  afterEach(cleanUp);

  const reports = {
    anthropic: ['/v1/models/m', { max_input_tokens: 9000 }],
    openrouter: [
      '/v1/models',
      {
        data: [
          { id: 'other', context_length: 1 },
          { id: 'm', context_length: 9000 },
        ],
      },
    ],
    ollama: ['/api/ps', { models: [{ name: 'm:latest', context_length: 9000 }] }],
    lmstudio: ['/api/v0/models', { data: [{ id: 'm', max_context_length: 99_000, loaded_context_length: 9000 }] }],
    llamacpp: ['/props?model=m', { default_generation_settings: { n_ctx: 9000 } }],
    vllm: ['/v1/models', { data: [{ id: 'm', max_model_len: 9000 }] }],
  };
  for (const [provider, [path, body]] of Object.entries(reports)) {
    it(`asks ${provider} once for the window`, async () => {
      const asked = [];
      const origin = await plainServer((request, response) => {
        asked.push(request.url);
        response.end(JSON.stringify(body));
      });
      const { model } = client({ baseUrl: `${origin}/v1`, model: 'm', provider });
      assert.deepEqual([await model.window(), await model.window(), asked], [9000, 9000, [path]]);
    });
  }

  it('asks again when the model has been loaded, and asks an unknown server nothing', async () => {
    let [models, looks] = [[], 0];
    const origin = await plainServer((request, response) => {
      if (request.method === 'GET') return response.end(JSON.stringify({ models, looks: ++looks }));
      models = [{ name: 'm', context_length: 4096 }];
      return response.end(events(delta({ content: 'fine' }), finish()));
    });
    const windows = [];
    for (const provider of ['ollama', undefined]) {
      const { model, ask } = client({ baseUrl: `${origin}/v1`, model: 'm', provider });
      windows.push(await model.window(), await ask().then(() => model.window()));
    }
    assert.deepEqual([windows, looks], [[undefined, 4096, undefined, undefined], 2]);
  });

  const stated = [
    refusal(400, "This model's maximum context length is 9000 tokens. However, you requested 9500."),
    refusal(400, 'prompt is too long: 9500 tokens > 9000 maximum'),
    refusal(400, 'No.', { type: 'exceed_context_size_error', n_prompt_tokens: 9500, n_ctx: 9000 }),
    refusal(400, 'Range of input length should be [1, 9000]'),
    refusal(400, 'The input token count (9500) exceeds the maximum number of tokens allowed (9000).'),
  ];
  for (const reply of stated) {
    it(`learns the window from ${JSON.stringify(reply.body).slice(20, 90)}`, async () => {
      const { ask, model } = await rig([reply]);
      assert.deepEqual([(await errorOf(ask())).kind, await model.window()], ['overflow', 9000]);
    });
  }

  it("waits out Qwen's insufficient_quota", async () => {
    const limited = refusal(429, 'No.', { code: 'insufficient_quota' });
    const { ask, retries } = await rig([limited, FINE], { endpoint: () => ({ provider: 'qwen' }) });
    assert.deepEqual([(await ask()).message.text, retries[0].isLimit], ['fine', true]);
  });

  it('gives OpenRouter its effort as an object', async () => {
    const { ask, service } = await rig([FINE], { endpoint: () => ({ provider: 'openrouter' }) });
    await ask(HELLO, { effort: 'high' });
    assert.deepEqual(service.requests[0].body.reasoning, { effort: 'high' });
  });

  it('waits two minutes at most for a model that has a fallback', async () => {
    const { ask, retries } = await rig([FINE, refusal(429, 'No.', {}, { 'retry-after': '600' }), refusal(503, 'No.')]);
    await ask();
    for (const most of [0, 180]) {
      assert.equal((await errorOf(ask(HELLO, { hasFallback: true }))).kind, 'unavailable');
      assert.ok(retries.reduce((sum, { waitSeconds }) => sum + waitSeconds, 0) <= most);
    }
  });
});
