import * as z from 'zod';

export const Protocol = z.enum(['chat', 'responses', 'messages']);
export type Protocol = z.infer<typeof Protocol>;

/**
 * Where a server reports a model's context window. `path` is appended to the base URL without its `/v1`, and `field`
 * may be a dotted path.
 */
export interface WindowReport {
  path: string;
  field: string;
}

/** What is known about a provider in advance. The rest is learnt from its error responses. */
export interface Provider {
  title: string;
  /** Absent if each customer has their own address. */
  baseUrl?: string;
  /** The form of a customer's own address, as a hint. */
  addressForm?: string;
  /** Matches the provider's base URLs, without a query or a trailing slash. */
  address: RegExp;
  wire: Protocol;
  keyVariable?: string;
  /** A header that takes the bare key, instead of `Authorization: Bearer`. */
  keyHeader?: string;
  headers?: Record<string, string>;
  /** Fields to add to each Chat Completions request, or only to those for the matching `models`. */
  parameters?: { models?: RegExp; fields: Record<string, unknown> };
  /** The provider takes `reasoning: { effort }` instead of `reasoning_effort`. */
  nestsEffort?: true;
  /** Error text that means a rate limit at this provider, though at others it means a spent quota. */
  throttles?: RegExp;
  window?: WindowReport;
  /** The provider silently drops the start of a conversation that is too long. */
  truncates?: true;
  /** The prefix on each name in the provider's list of models. */
  listPrefix?: string;
  /** The `system_fingerprint` that identifies the provider at any address. */
  fingerprint?: string;
}

const AZURE = { keyVariable: 'AZURE_OPENAI_API_KEY', keyHeader: 'api-key' };

export const OPENAI_URL = 'https://api.openai.com/v1';

/** The provider of the editor's own models, which have no address. */
export const EDITOR = 'vscode';

/** An address belongs to the first provider that matches it. */
export const PROVIDERS: Record<string, Provider> = {
  openai: {
    title: 'OpenAI',
    baseUrl: OPENAI_URL,
    address: /^https:\/\/(\w+\.)?api\.openai\.com(\/|$)/,
    wire: 'responses',
    keyVariable: 'OPENAI_API_KEY',
  },
  'azure-deployment': {
    title: 'Azure OpenAI, one deployment',
    addressForm: 'https://NAME.openai.azure.com/openai/deployments/NAME?api-version=…',
    ...AZURE,
    address: /^https:\/\/[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com\/openai\/deployments\//,
    wire: 'chat',
  },
  azure: {
    title: 'Azure OpenAI',
    addressForm: 'https://NAME.openai.azure.com/openai/v1',
    ...AZURE,
    address: /^https:\/\/[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com\/openai(\/|$)/,
    wire: 'responses',
  },
  anthropic: {
    title: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    address: /^https:\/\/api\.anthropic\.com(\/|$)/,
    wire: 'messages',
    keyVariable: 'ANTHROPIC_API_KEY',
    keyHeader: 'x-api-key',
    headers: { 'anthropic-version': '2026-10-21' },
    window: { path: '/v1/models/{model}', field: 'max_input_tokens' },
  },
  gemini: {
    title: 'Google Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    address: /^https:\/\/generativelanguage\.googleapis\.com\//,
    wire: 'chat',
    keyVariable: 'GEMINI_API_KEY',
    listPrefix: 'models/',
  },
  deepseek: {
    title: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    address: /^https:\/\/api\.deepseek\.com(\/|$)/,
    wire: 'chat',
    keyVariable: 'DEEPSEEK_API_KEY',
  },
  qwen: {
    title: 'Qwen',
    baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    address: /^https:\/\/(coding(-intl)?\.)?dashscope(-intl|-us)?\.aliyuncs\.com\//,
    wire: 'chat',
    keyVariable: 'DASHSCOPE_API_KEY',
    throttles: /insufficient_quota/,
  },
  kimi: {
    title: 'Kimi',
    baseUrl: 'https://api.moonshot.ai/v1',
    address: /^https:\/\/api\.(moonshot\.(ai|cn)|kimi\.com)\//,
    wire: 'chat',
    keyVariable: 'MOONSHOT_API_KEY',
  },
  glm: {
    title: 'GLM',
    baseUrl: 'https://api.z.ai/api/paas/v4',
    address: /^https:\/\/(api\.z\.ai|open\.bigmodel\.cn)\//,
    wire: 'chat',
    keyVariable: 'ZAI_API_KEY',
    // Without these, GLM streams nothing while it writes a tool call, and forgets its reasoning after each step.
    parameters: { fields: { tool_stream: true, thinking: { type: 'enabled', clear_thinking: false } } },
  },
  openrouter: {
    title: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    address: /^https:\/\/openrouter\.ai\//,
    wire: 'chat',
    keyVariable: 'OPENROUTER_API_KEY',
    // Claude caches only when it is asked to.
    parameters: { models: /anthropic\//, fields: { cache_control: { type: 'ephemeral' } } },
    nestsEffort: true,
    window: { path: '/v1/models', field: 'context_length' },
  },
  ollama: {
    title: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    address: /^[^/]+\/\/[^/]+:11434(\/|$)/,
    wire: 'chat',
    // By default Ollama samples at 1.0, whatever the model's own setting, and small models then garble tool calls.
    parameters: { fields: { temperature: 0.2 } },
    window: { path: '/api/ps', field: 'context_length' },
    truncates: true,
    fingerprint: 'fp_ollama',
  },
  lmstudio: {
    title: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    address: /^[^/]+\/\/[^/]+:1234(\/|$)/,
    wire: 'chat',
    window: { path: '/api/v0/models', field: 'loaded_context_length' },
  },
  llamacpp: {
    title: 'llama.cpp',
    baseUrl: 'http://localhost:9931/v1',
    address: /^[^/]+\/\/[^/]+:(9931|8080)(\/v1)?$/,
    wire: 'chat',
    window: { path: '/props?model={model}', field: 'default_generation_settings.n_ctx' },
  },
  vllm: {
    title: 'vLLM',
    baseUrl: 'http://localhost:8000/v1',
    address: /^[^/]+\/\/[^/]+:8000\/v1$/,
    wire: 'chat',
    window: { path: '/v1/models', field: 'max_model_len' },
  },
};

export function providerAt(baseUrl: string): Provider | undefined {
  const plain = plainUrl(baseUrl);
  return Object.values(PROVIDERS).find(({ address }) => address.test(plain));
}

/** Returns a base URL without its query, its trailing slash, and any request path that was pasted with it. */
export function plainUrl(baseUrl: string): string {
  const { protocol, host, pathname } = new URL(baseUrl);
  return `${protocol}//${host}` + pathname.replace(/(\/+(chat\/completions|responses|messages))?\/*$/, '');
}
