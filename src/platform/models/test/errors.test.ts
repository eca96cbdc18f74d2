import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { cleanUp, client, delta, errorOf, events, FINE, finish, plainServer, refusal, rig, stream } from './rig';

const gemini = (quotaId) => ({
  status: 429,
  body: [
    { error: { code: 429, message: 'You exceeded your current quota.', details: [{ violations: [{ quotaId }] }] } },
  ],
});
const coded = (status, codes) => codes.map((code) => refusal(status, 'No.', { code }));
const titleOf = ({ status, body }) => `${status} ${JSON.stringify(body)}`.slice(0, 130);

describe("providers' errors", () => {
  afterEach(cleanUp);

  const overflows = [
    'Your input exceeds the context window of this model.',
    'Input tokens exceed the configured limit of 272000 tokens.',
    "This model's maximum context length is 8192 tokens.",
    'Range of input length should be [1, 30720]',
    'Your request exceeded model token limit: 262144',
    'Prompt exceeds max length',
    'The input token count (9) exceeds the maximum number of tokens allowed (8).',
    'prompt is too long: 9 tokens > 8 maximum',
    'the request exceeds the available context size',
    'The number of tokens is greater than the context length',
    'Trying to keep the first 9000 tokens',
    'Reached context length of 4096 tokens',
    'input is longer than the context length',
    'the input length exceeds the context length',
    'PROMPT TOO LONG',
    "This model's maximum prompt length is 131072",
    'Please reduce the length of the messages.',
    'context window exceeded',
    'context window exceeds limit',
    'Over the maximum allowed input length',
    'input length and `max_tokens` exceed context limit: 9 + 8 > 16',
  ];
  const stops = {
    overflow: [
      ...overflows.map((message) => refusal(400, message)),
      ...coded(400, ['context_length_exceeded', '1261', 'exceed_context_size_error']),
      { status: 413, body: '' },
      refusal(413, 'No.', { type: 'request_too_large' }),
      { status: 500, body: { error: 'the input length exceeds the context length' } },
      { status: 200, body: { error: { code: 400, message: 'Failed', metadata: { raw: 'prompt is too long' } } } },
      { status: 400, body: { object: 'error', message: 'The maximum context length is 8 tokens' } },
      refusal(429, 'Request too large for m on tokens per min (TPM)', { code: 'rate_limit_exceeded' }),
    ],
    quota: [
      refusal(429, 'No.', { type: 'insufficient_quota' }),
      ...coded(429, ['credit_balance_exhausted', 'organization_spend_limit_exceeded', 'project_spend_limit_exceeded']),
      ...coded(429, [
        'exceeded_current_quota_error',
        'enforced_spend_limit_reached',
        '1113',
        '1304',
        '1308',
        '1309',
        '1310',
      ]),
      ...coded(400, ['Arrearage']),
      refusal(429, 'Free allocated quota exceeded.'),
      refusal(402, 'Pay first.'),
      refusal(402, 'No.', { type: 'billing_error' }),
      refusal(403, 'Out of call volume quota.'),
      refusal(403, "You've reached your usage limit for this billing cycle."),
      refusal(400, 'You have reached your specified API usage limits.'),
      gemini('RequestsPerDayPerProject'),
    ],
  };
  for (const [kind, replies] of Object.entries(stops)) {
    for (const reply of replies) {
      it(`stops at once with ${kind} for ${titleOf(reply)}`, async () => {
        const { ask, service } = await rig([reply]);
        assert.deepEqual([(await errorOf(ask())).kind, service.requests.length], [kind, 1]);
      });
    }
  }

  const waits = [
    ...[408, 409, 429, 500, 502, 503, 529].map((status) => refusal(status, 'The upstream timed out.')),
    ...coded(429, ['slow_down', 'Throttling.RateQuota', 'engine_overloaded_error', 'rate_limit_reached_error']),
    ...coded(400, ['1302', '1303', '1305', '1312', 'tool_use_failed']),
    refusal(429, 'See help.aliyun.com', { code: 'insufficient_quota' }),
    refusal(429, 'Rate limit reached. Please reduce the length of the messages.'),
    refusal(400, 'Too many tokens, please wait before trying again.'),
    refusal(402, 'Credit is reserved.', {}, { 'retry-after': '1' }),
    gemini('RequestsPerMinutePerProject'),
    refusal(503, 'No.', { code: 'server_is_overloaded' }),
    refusal(529, 'Overloaded', { type: 'overloaded_error' }),
    { status: 503, body: { error: 'server busy' } },
    { status: 502, body: '<html><title>Bad gateway</title></html>' },
    { status: 200, body: { error: { message: 'Overloaded' } } },
  ];
  for (const reply of waits) {
    it(`waits out ${titleOf(reply)}`, async () => {
      const { ask, retries } = await rig([reply, FINE]);
      assert.deepEqual([(await ask()).message.text, retries.length], ['fine', 1]);
    });
  }

  const setups = [
    [refusal(401, 'Incorrect key'), /did not accept the API key.*HTTP 401: Incorrect key/],
    [{ status: 400, body: [{ error: { message: 'API key not valid.' } }] }, /did not accept the API key.*not valid/],
    [refusal(403, 'Only for some'), /denied access/],
    [refusal(404, "model 'llama3.1:8b' not found"), /has no model "scripted"/],
    [refusal(400, 'Model Not Exist'), /has no model/],
    [refusal(503, 'No channel', { code: 'model_not_found' }), /has no model/],
    [{ status: 404, body: 'Not found' }, /no chat API at http:\/\/127.*check the base URL\./],
    [{ status: 200, body: { error: 'Unexpected endpoint or method.' } }, /no chat API/],
    [{ status: 200, body: '<!DOCTYPE html>\n<title>Sign in</title>' }, /web page.*\(Sign in\)/],
    [refusal(400, 'gemma does not support tools'), /cannot call tools/],
    [refusal(400, '"auto" tool choice requires --enable-auto-tool-choice'), /cannot call tools/],
    [{ status: 404, body: { error: { type: 'not_found_error', message: 'model: scripted' } } }, /has no model/],
    [
      { status: 422, body: { detail: [{ msg: 'Odd', input: 'a rate limit; prompt too long' }] } },
      /refused the request.*Odd/,
    ],
  ];
  for (const [reply, advice] of setups) {
    it(`tells the owner what to do about ${titleOf(reply)}`, async () => {
      const { ask, service } = await rig([reply]);
      const { kind, message } = await errorOf(ask());
      assert.deepEqual([kind, service.requests.length], ['configuration', 1]);
      assert.match(message, advice);
    });
  }

  it('hints at a missing /v1', async () => {
    const { ask } = await rig([FINE], { endpoint: ({ baseUrl }) => ({ baseUrl: baseUrl.replace('/v1', '') }) });
    assert.match((await errorOf(ask())).message, /may lack \/v1/);
  });

  it('asks for a key when there is none', async () => {
    const { ask } = await rig([FINE], { server: { apiKey: 'right' }, endpoint: () => ({ apiKey: undefined }) });
    assert.match((await errorOf(ask())).message, /needs an API key/);
  });

  it('never repeats the key, wherever the server echoes it', async () => {
    const echo =
      (reply) =>
      ({ headers }) =>
        reply(`${'x'.repeat(270)} ${headers.authorization}`);
    const replies = [
      (text) => refusal(500, text),
      (text) => stream(`data: ${text}\n\n`),
      (text) => stream({ error: text }),
      (text) => refusal(401, text),
    ];
    const { ask, retries } = await rig(replies.map(echo));
    const said = [(await errorOf(ask())).message, ...retries.map(({ reason }) => reason)];
    assert.deepEqual(
      said.map((text) => text.includes('Bearer [key]') && !text.includes('sk-')),
      [true, true, true, true],
    );
  });

  const silent = {
    'a finish reason': stream(finish('model_context_window_exceeded')),
    'a cut before the first token': stream(finish('length'), { usage: { prompt_tokens: 8192, completion_tokens: 0 } }),
    'an error in the stream': stream({ error: { code: 'context_length_exceeded' } }),
  };
  for (const [name, reply] of Object.entries(silent)) {
    it(`sees an overflow in ${name}`, async () => {
      assert.equal((await errorOf((await rig([reply])).ask())).kind, 'overflow');
    });
  }

  it('sees that Ollama dropped the start of a conversation', async () => {
    const origin = await plainServer(async (request, response) => {
      if (request.url === '/api/ps') return response.end('{"models":[{"name":"small:latest","context_length":4096}]}');
      await json(request);
      const usage = { prompt_tokens: 50, completion_tokens: 1 };
      return response.end(events(delta({ content: 'fine' }), finish(), { system_fingerprint: 'fp_ollama', usage }));
    });
    const { ask } = client({ baseUrl: `${origin}/v1`, model: 'small' });
    assert.equal((await ask()).message.text, 'fine');
    const { kind, message } = await errorOf(ask([{ role: 'user', text: 'word '.repeat(5000) }]));
    assert.equal(kind, 'overflow');
    assert.match(message, /4096 tokens.*OLLAMA_CONTEXT_LENGTH/);
  });
});
