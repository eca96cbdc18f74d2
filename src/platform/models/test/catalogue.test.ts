import assert from 'node:assert/strict';
import { PROVIDERS } from '../../../core/models/providers';
import { priced } from '../../../core/spending/budget';
import { chargesUnknownPrice, lookUpModel } from '../catalogue/look-up';

const GATEWAY = 'https://llm.example.com/v1';
const at = (where, model) =>
  lookUpModel(where.includes(':') ? { baseUrl: where, model } : { baseUrl: PROVIDERS[where].baseUrl, model });

describe('the catalogue', () => {
  const opus = { price: { input: 5, cached: 0.5, written: 6.25, output: 25 }, window: 1_000_000 };

  for (const [where, model] of [
    ['anthropic', 'claude-opus-4-6'],
    ['anthropic', 'claude-opus-4-6-20260205'],
    ['openrouter', 'anthropic/claude-opus-4.6:nitro'],
    [GATEWAY, 'anthropic/claude-opus-4.6'],
    [GATEWAY, 'bedrock/us.anthropic.claude-opus-4-6-v1:0'],
    [GATEWAY, 'vertex_ai/claude-opus-4-6@default'],
    [GATEWAY, 'Claude-4.6-Opus'],
    ['http://localhost:4000', 'claude-opus-4-6[1m]'],
  ]) {
    it(`finds ${model} at ${where}`, () => {
      const { price, window } = at(where, model);
      assert.deepEqual([price.input, price.output, window], [opus.price.input, opus.price.output, opus.window]);
    });
  }

  for (const [where, model] of [
    ['openai', 'gpt-5-2025-08-07'],
    ['https://mine.openai.azure.com/openai/v1', 'gpt-5'],
    [GATEWAY, 'openai/gpt-5'],
  ]) {
    it(`leaves the reply's part out of the window of ${model} at ${where}`, () => {
      assert.equal(at(where, model).window, 272_000);
    });
  }

  it('has the windows that the library lacks or understates', () => {
    for (const model of ['gemini-2.5-pro', 'gemini-3-pro-preview', 'gemini-3.1-pro-preview'])
      assert.equal(at('gemini', model).window, 1_048_576, model);
    for (const model of ['deepseek-chat', 'deepseek-reasoner']) assert.equal(at('deepseek', model).window, 128_000);
  });

  it('has a price for each hosted provider', () => {
    const models = {
      gemini: 'models/gemini-2.5-pro',
      deepseek: 'deepseek-chat',
      qwen: 'qwen3-coder-plus',
      kimi: 'kimi-k2.5',
      glm: 'glm-4.6',
    };
    for (const [where, model] of Object.entries(models)) assert.ok(at(where, model).price?.output > 0, model);
  });

  for (const [where, model] of [
    ['ollama', 'deepseek-r1:8b'],
    ['ollama', 'claude-opus-4-6'],
    ['lmstudio', 'openai/gpt-oss-20b'],
    ['vllm', 'moonshotai/Kimi-K2.5'],
    ['llamacpp', 'gpt-4o'],
    ['http://127.0.0.1:5000/v1', 'gpt-oss-120b'],
    ['http://127.0.0.1:5000/v1', 'claude-opus-4-6-distill-qwen-27b'],
    [GATEWAY, 'deepseek-v4-pro'],
    [GATEWAY, 'constructor'],
  ]) {
    it(`knows nothing of ${model} at ${where}, which may be the owner's own`, () =>
      assert.deepEqual(at(where, model), {}));
  }

  it('gives no price for a subscription or a free variant', () => {
    assert.equal(at('https://api.z.ai/api/coding/paas/v4', 'glm-5.2').price, undefined);
    assert.equal(at('openrouter', 'moonshotai/kimi-k2.5:free').price, undefined);
    assert.deepEqual(lookUpModel({ baseUrl: 'file:///bridge', provider: 'vscode', model: 'copilot/gpt-5' }), {});
  });

  it("comes after the owner's price and the provider's figure, and charges more for a long prompt", () => {
    const listing = at('openai', 'gpt-5.5');
    const cost = (usage, prices = {}) =>
      priced({ cachedTokens: 0, outputTokens: 0, ...usage }, 'm', prices, listing).cost;
    assert.equal(cost({ inputTokens: 200_000 }), 1);
    assert.equal(cost({ inputTokens: 300_000 }), 3);
    assert.equal(cost({ inputTokens: 200_000, cost: 7 }), 7);
    assert.equal(cost({ inputTokens: 200_000, cost: 7 }, { m: { input: 10, output: 0 } }), 2);
  });
});

describe('a model that charges an unknown price', () => {
  const cases = [
    ['https://api.openai.com/v1', 'brand-new', true],
    ['https://gateway.example.com/v1', 'team-default', true],
    ['http://localhost:4000', 'team-default', true],
    ['http://127.0.0.1:5100/v1', 'claude-brand-new', true],
    ['https://api.openai.com/v1', 'gpt-4o', false],
    ['https://openrouter.ai/api/v1', 'maker/brand-new', false],
    ['http://localhost:11434/v1', 'claude-brand-new', false],
    ['http://192.168.1.20:5100/v1', 'qwen3-coder', false],
    ['http://gpubox:5100/v1', 'qwen3-coder', false],
  ];
  for (const [baseUrl, model, expected] of cases)
    it(`is ${expected ? '' : 'not '}${model} at ${baseUrl}`, () =>
      assert.equal(chargesUnknownPrice({ baseUrl, model }), expected));
});
