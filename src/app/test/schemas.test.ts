import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import fc from 'fast-check';
import { parse } from 'yaml';
import { file, read, readClean } from '../../../test/support/plan-files';
import { DEFAULT_ROUTER_SETTINGS } from '../../addons/router/schema/settings';
import { DEFAULT_OPTIONS } from '../../core/options';
import { Feature, FeatureStatus } from '../../core/plan';
import { planDocumentAt } from '../../features/planning/model/plan-documents';
import { CONFIG_TEMPLATE, readConfig } from '../config';

const project = (path) => JSON.parse(readFileSync(join(__dirname, '../../..', path), 'utf8'));
const [features, services, config] = ['features', 'services', 'config'].map((name) =>
  project(`media/schemas/${name}.json`),
);
const validator = (schema) => new Ajv({ strict: false }).compile(schema);
const suggested = (properties) => Object.keys(properties).filter((name) => !properties[name].doNotSuggest);
const settingsIn = (value) => readConfig(file('config', JSON.stringify(value)));

/** Every setting of the schema that is no section, as its path and its schema. */
const settings = Object.entries(config.properties).flatMap(([name, schema]) =>
  schema.type && schema.properties
    ? Object.entries(schema.properties).map(([inner, each]) => [[name, inner], each])
    : [[[name], schema]],
);
const nested = (path, value) => path.reduceRight((inner, name) => ({ [name]: inner }), value);

const values = fc.constantFrom(
  'a',
  '7',
  3000,
  0.5,
  true,
  'yes',
  null,
  [],
  ['a'],
  [null],
  {},
  { a: null },
  { run: 'x' },
);

/** Whatever the reader takes without a problem, the schema must take. */
function assertTolerant(schema, problemsOf, documents) {
  const isValid = validator(schema);
  const taken = fc.sample(documents, { numRuns: 300, seed: 8 }).filter((each) => problemsOf(each).length === 0);
  assert.ok(taken.length > 50, `The reader took only ${taken.length}.`);
  for (const each of taken) assert.ok(isValid(each), `${JSON.stringify(each)}: ${JSON.stringify(isValid.errors)}`);
}

const fieldsFrom = (properties) =>
  fc.dictionary(fc.constantFrom(...Object.keys(properties), 'other'), values, { maxKeys: 2 });

describe('the schemas', () => {
  it('are offered for the files that get diagnostics, and for no others', () => {
    const { jsonValidation, yamlValidation } = project('package.json').contributes;
    for (const { fileMatch, url } of [...jsonValidation, ...yamlValidation]) {
      assert.ok(planDocumentAt(fileMatch.replace('**', '/shop').replace('*', 'id')), fileMatch);
      assert.ok(project(url).title);
    }
    assert.deepEqual(planDocumentAt('C:\\shop\\.agent\\missions\\m1\\GOAL.md'), {
      root: 'C:\\shop\\',
      path: '.agent/missions/m1/GOAL.md',
      mission: 'm1',
    });
    for (const other of ['/a/features.json', '/a/x.agent/config.yaml', '/a/.agent/missions/m1/imported/GOAL.md'])
      assert.equal(planDocumentAt(other), undefined);
  });

  describe('of features.json', () => {
    const { properties } = features.definitions.feature;

    it('suggests the fields and statuses of a feature', () => {
      assert.deepEqual(suggested(properties), Object.keys(Feature.shape));
      assert.deepEqual(properties.status.anyOf[0].enum, FeatureStatus.options);
      assert.ok(features.allowComments && features.allowTrailingCommas);
    });

    it('reads each other spelling as the field that it names', () => {
      for (const [name, { description }] of Object.entries(properties)) {
        const field = /^Read as "(\w+)"/.exec(description)?.[1] ?? name;
        const value = field === 'status' ? 'cancelled' : 'first';
        const feature = { ...(field !== 'id' && { id: 'second' }), [name]: value };
        const [got] = read('features', JSON.stringify([feature])).features;
        assert.deepEqual([got[field]].flat(), [value], name);
      }
    });

    it('takes whatever the reader takes, and not what is no list of features', () => {
      const feature = fieldsFrom(properties).map((fields) => ({ id: 'a', ...fields }));
      const forms = [
        (one) => [one],
        (one) => ({ features: [one, null] }),
        (one) => ({ Features: [one] }),
        (one) => ({ features: { a: one } }),
        (one) => ({ milestones: [{ name: 'm', features: [one] }] }),
        (one) => ({ features: [one], milestones: { m: { features: ['a'] } } }),
      ];
      const documents = fc.tuple(fc.constantFrom(...forms), feature).map(([form, one]) => form(one));
      assertTolerant(features, (each) => read('features', JSON.stringify(each)).problems, documents);
      for (const bad of ['a', { features: 'a' }, [{ id: ['a'] }], [{ id: 'a', fulfills: [{}] }]])
        assert.equal(validator(features)(bad), false);
    });
  });

  describe('of services.yaml', () => {
    const { command, service } = services.definitions;

    it('names only fields that the reader uses', () => {
      const samples = { port: 3000, timeout: 5, depends_on: ['db'], dependsOn: ['db'] };
      const projectOf = (value) => readClean('services', JSON.stringify(value)).project;
      const forms = [
        [command, (fields) => ({ commands: { test: { ...fields, Run: 'base' } } })],
        [service, (fields) => ({ services: { db: 'db', web: { ...fields, Run: 'base' } } })],
      ];
      for (const [{ properties }, form] of forms) {
        for (const name of Object.keys(properties))
          assert.notDeepEqual(projectOf(form({ [name]: samples[name] ?? 'web' })), projectOf(form({})), name);
      }
    });

    it('takes whatever the reader takes', () => {
      const entry = ({ properties }) =>
        fc.oneof(
          values,
          fieldsFrom(properties).map((fields) => ({ run: 'x', ...fields })),
        );
      const section = (kind) => entry(kind).chain((one) => fc.constantFrom({ test: one }, [{ test: one }], null));
      const documents = fc.record({ commands: section(command), services: section(service) });
      assertTolerant(services, (each) => read('services', JSON.stringify(each)).problems, documents);
    });
  });

  describe('of config.yaml', () => {
    it('has the settings that the reader knows', () => {
      const known = /The settings are (.*)\.$/.exec(settingsIn({ zzzzzzzz: 1 }).problems[0].message)[1].split(', ');
      const own = new Set([...Object.keys(config.properties), ...settings.map(([path]) => path.join('.'))]);
      assert.deepEqual([...own].sort(), known.sort(), 'Bring media/schemas/config.json into step.');
      const triggers = /It takes (.*)\.$/.exec(settingsIn({ triggers: { zzzzzzzz: 1 } }).problems[0].message)[1];
      assert.deepEqual(Object.keys(config.properties.triggers.properties).sort(), triggers.split(', ').sort());
    });

    it('gives their real defaults', () => {
      for (const [path, schema] of settings.filter(([, each]) => 'default' in each)) {
        const [[option, value]] = Object.entries(settingsIn(nested(path, schema.default)).options);
        assert.equal(value, DEFAULT_OPTIONS[option], path.join('.'));
      }
    });

    it("gives the router's real defaults", () => {
      const declared = Object.entries(config.properties.triggers.properties).filter(([, each]) => 'default' in each);
      assert.notEqual(declared.length, 0);
      for (const [name, schema] of declared) assert.deepEqual(schema.default, DEFAULT_ROUTER_SETTINGS[name], name);
    });

    it('takes the template with every line in force, and whatever else the reader takes', () => {
      assert.ok(validator(config)(parse(CONFIG_TEMPLATE.replace(/^[^]*?\n\n/, '').replace(/^# /gm, ''))));
      const paths = [...settings.map(([path]) => path), ...Object.keys(config.properties).map((name) => [name])];
      const documents = fc.tuple(fc.constantFrom(...paths), values).map(([path, value]) => nested(path, value));
      assertTolerant(config, (each) => settingsIn(each).problems, documents);
    });
  });
});
