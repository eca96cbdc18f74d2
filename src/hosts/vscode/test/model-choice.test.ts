import assert from 'node:assert/strict';
import { contributes } from '../../../../package.json';
import { Effort } from '../../../core/conversation';
import { EDITOR, Protocol, PROVIDERS } from '../../../core/models/providers';
import { readModelSettings, servedModel } from '../../../core/models/settings';
import {
  matchesTerminalRunner,
  ModelSlot,
  serviceAt,
  settingsFor,
  storageName,
  withStoredKeys,
} from '../models/model-choice';

describe("the editor's choice of model", () => {
  const [ONE, TWO] = ['http://one.invalid/v1', 'http://two.invalid/v1'];
  const environment = {
    OPENAI_BASE_URL: ONE,
    OPENAI_API_KEY: 'from-the-environment',
    LONGHAUL_MODEL: 'small',
    LONGHAUL_MODEL_MASTER: 'large',
  };
  const everything = {
    LONGHAUL_PROVIDER: 'anthropic',
    ANTHROPIC_API_KEY: 'for-anthropic',
    LONGHAUL_MODEL: 'claude',
    LONGHAUL_EFFORT: 'low',
    LONGHAUL_EFFORT_MASTER: 'high',
    LONGHAUL_BASE_URL_ACCEPTANCE: TWO,
    LONGHAUL_WIRE_ACCEPTANCE: 'responses',
    LONGHAUL_MODEL_ACCEPTANCE: 'judge',
    LONGHAUL_MODEL_SPARE: 'other',
    LONGHAUL_PROVIDER_FALLBACK: 'ollama',
    LONGHAUL_MODEL_FALLBACK: 'local',
    LONGHAUL_MODEL_MASTER_FALLBACK: 'lesser',
  };

  it('falls back to the environment for each part that the settings leave out', () => {
    for (const each of [environment, everything])
      assert.deepEqual(settingsFor({ model: ' ' }, each), readModelSettings(each));
    assert.equal(settingsFor({ model: 'mine' }, environment).models.master, 'mine');
  });

  it('can say in settings all that the variables can', () => {
    const models = {
      master: { effort: 'high' },
      acceptance: { baseUrl: TWO, wire: 'responses', model: 'judge' },
      fallback: { provider: 'ollama', model: 'local' },
      masterFallback: { model: 'lesser' },
    };
    const choice = { provider: 'anthropic', model: 'claude', effort: 'low', spareModel: 'other', models };
    assert.deepEqual(settingsFor(choice, { ANTHROPIC_API_KEY: 'for-anthropic' }), readModelSettings(everything));
  });

  it("keeps the environment's efforts and fallbacks beside longhaul.model, less those of an endpoint that it leaves", () => {
    const there = settingsFor({ model: 'mine' }, everything);
    assert.deepEqual(there.efforts, { master: 'high', development: 'low', acceptance: 'low' });
    assert.deepEqual([there.fallbacks.master, there.fallbacks.acceptance, there.spare], ['lesser', 'local', 'other']);
    assert.deepEqual([there.models.acceptance, servedModel(there, 'mine').apiKey], ['mine', 'for-anthropic']);
    const away = settingsFor({ model: 'mine', baseUrl: ONE }, everything);
    assert.deepEqual(
      [away.fallbacks.master, away.spare, away.provider, away.efforts.master],
      ['local', undefined, undefined, 'high'],
    );
  });

  it("gives the environment's key only to the environment's endpoint", () => {
    const gateway = { LONGHAUL_BASE_URL: ONE, LONGHAUL_API_KEY: 'for-the-gateway' };
    for (const [place, variables, key] of [
      [{ baseUrl: 'http://ONE.invalid/v1/' }, environment, 'from-the-environment'],
      [{ baseUrl: TWO }, environment, undefined],
      [{ baseUrl: TWO }, { OPENAI_API_KEY: 'for-openai' }, undefined],
      [{ baseUrl: ONE }, gateway, 'for-the-gateway'],
      [{ baseUrl: TWO }, gateway, undefined],
      [{ provider: 'deepseek' }, gateway, undefined],
      [{ provider: 'anthropic' }, everything, 'for-anthropic'],
    ]) {
      assert.equal(settingsFor({ ...place, model: 'mine' }, variables).apiKey, key);
      assert.equal(serviceAt(place, variables).apiKey, key);
    }
  });

  it('gives each stored key only to its own endpoint', async () => {
    const keyFor = async (baseUrl) => (storageName(baseUrl) === storageName(`${TWO}/`) ? 'stored' : undefined);
    const settings = await withStoredKeys(settingsFor({}, everything), keyFor);
    const keys = ['claude', 'judge', 'local'].map((name) => servedModel(settings, name).apiKey);
    assert.deepEqual(keys, ['for-anthropic', 'stored', undefined]);
    assert.notEqual(storageName('https://one.invalid/v1'), storageName(ONE));
  });

  it("finds the editor's own models at the bridge, which a terminal does not have", () => {
    const settings = settingsFor(
      { models: { master: { provider: EDITOR, model: 'copilot/x' } } },
      environment,
      'file:///b',
    );
    assert.deepEqual(settings.elsewhere, {
      'copilot/x': { baseUrl: 'file:///b', provider: EDITOR, model: 'copilot/x', apiKey: undefined },
    });
    assert.throws(() => readModelSettings({ LONGHAUL_PROVIDER: EDITOR, LONGHAUL_MODEL: 'x' }), /from the editor/);
  });

  it("stands in for a terminal's only with the same models, and the environment's endpoints and keys", async () => {
    const isLike = async (choice, key, variables = environment) =>
      matchesTerminalRunner(
        await withStoredKeys(settingsFor(choice, variables), async () => key),
        readModelSettings(variables),
        variables,
      );
    const cases = [
      isLike({}),
      isLike({}, undefined, everything),
      isLike({}, 'stored'),
      isLike({ model: 'mine' }),
      isLike({ baseUrl: TWO }),
    ];
    assert.deepEqual(await Promise.all(cases), [true, true, false, false, false]);
  });

  for (const [choice, message] of [
    [{ model: 'mine' }, /No model is set up/],
    [{ baseUrl: ONE, spareModel: 'other' }, /A mission needs an endpoint/],
    [{ baseUrl: 'nowhere', model: 'mine' }, /longhaul\.baseUrl: "nowhere"/],
    [{ provider: 'azure', model: 'mine' }, /Set longhaul\.baseUrl to yours/],
    [{ provider: EDITOR, baseUrl: ONE }, /have no address/],
    [{ models: { master: { effort: 'hard' } } }, /longhaul\.models\.master\.effort: .*"low"/],
    [{ models: { boss: {} } }, /longhaul\.models.*boss/],
    [{ models: 'large' }, /longhaul\.models: /],
  ]) {
    it(`says what is wrong with ${JSON.stringify(choice)}`, () =>
      assert.throws(() => settingsFor(choice, {}), message));
  }

  it('has settings that only the user can set, with every choice that there is', () => {
    const setting = (name) => contributes.configuration.properties[`longhaul.${name}`];
    for (const name of ['baseUrl', 'model', 'spareModel', 'provider', 'wire', 'effort', 'models'])
      assert.equal(setting(name).scope, 'application');
    const choices = { provider: [...Object.keys(PROVIDERS), EDITOR], wire: Protocol.options, effort: Effort.options };
    for (const [name, all] of Object.entries(choices)) {
      assert.deepEqual(setting(name).enum.toSorted(), ['', ...all].toSorted());
      assert.deepEqual(setting('models').additionalProperties.properties[name].enum.toSorted(), all.toSorted());
    }
    assert.deepEqual(setting('models').propertyNames.enum, ModelSlot.options);
  });
});
