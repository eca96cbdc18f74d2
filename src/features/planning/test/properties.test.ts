import assert from 'node:assert/strict';
import fc from 'fast-check';
import { file, readClean } from '../../../../test/support/plan-files';
import { readConfig } from '../../../app/config';
import { FeatureStatus, Surface } from '../../../core/plan';
import { normalGlob } from '../../../core/scope';
import { faultsIn } from '../../../lib/output/faults';
import { oneLine } from '../../../lib/text';
import { writeContract } from '../model/files/contract';
import { writeFeatures } from '../model/files/features';
import { writeGoal } from '../model/files/goal';
import { readPlanFiles } from '../model/files/plan-files';
import { addToServices } from '../model/files/write-services';

const RUNS = { seed: 20, numRuns: Number(process.env.PROPERTY_RUNS ?? 150) };

/** Pieces that mean something in one of the formats. */
const piece = fc.constantFrom(
  ...['\n', '\n', '\n\n', ' ', '  ', '\t', '# ', '### ', '- ', '1. ', '> ', '---', '===', '```', '~~~', '`', '**', '|'],
  ...['<!--', '-->', '\\', '$', ':', ': ', '. ', ',', '"', "'", '[', ']', '{', '}', '(', ')', '*', '&', '!', '：'],
  ...[
    'Check:',
    'check: ',
    'Evidence: ',
    'ID: ',
    'VAL-A-1',
    '<b>',
    'A1.1',
    '3.1.1',
    'null',
    'true',
    'word',
    'Word',
    'src/a',
    '中文',
  ],
);
const soupOf = (pieces: fc.Arbitrary<string>) =>
  fc.array(pieces, { maxLength: 20, size: 'max' }).map((all) => all.join(''));
const soup = soupOf(piece);
const line = soup.map((text) => oneLine(text)).filter(Boolean);
const prose = soup.map((text) => text.replace(/[ \t]+$/gm, '').trim());
const command = soup.filter((text) => text.trim() !== '' && !/^\s*\$ /.test(text));
const some = { noNullPrototype: true };

describe('properties of the formats', () => {
  it('no reader fails on any input', () => {
    const keys = fc.constantFrom(
      'Allowed: ',
      '禁止修改：',
      'commands:',
      'services:',
      'budgets:',
      'start: ',
      '"id"',
      'not ok 1',
    );
    const content = fc.oneof(fc.uint8Array(), soupOf(fc.oneof(piece, piece, keys)), fc.json());
    fc.assert(
      fc.property(content, (bytes) => {
        const any = file('any', bytes);
        const { problems } = readPlanFiles({ goal: any, contract: any, features: any, services: any });
        for (const { message } of [...problems, ...readConfig(any).problems])
          assert.doesNotMatch(message, /^The file cannot be read/);
        faultsIn(String(bytes));
      }),
      RUNS,
    );
  });

  it('a contract reads back the same', () => {
    const id = fc.constantFrom(
      'VAL-A-1',
      'VAL-A-1.1',
      'VAL-A',
      'VAL-TIER1-GATE',
      'AC-1',
      'A1',
      'A1.1',
      '3.1',
      '7',
      'cart',
      'UTF-8',
      'Check',
      '甲',
    );
    const title = line.filter((text) => !/#$/.test(text));
    const assertion = fc.record(
      {
        id,
        title,
        description: prose,
        surface: fc.constantFrom(...Surface.options),
        kind: fc.constantFrom('new', 'keep'),
        tool: line,
        evidence: line,
        check: command,
      },
      { ...some, requiredKeys: ['id', 'title', 'description'] },
    );
    fc.assert(
      fc.property(fc.uniqueArray(assertion, { minLength: 1, maxLength: 3, selector: ({ id }) => id }), (assertions) => {
        assert.deepEqual(readClean('contract', writeContract(assertions)).contract?.assertions, assertions);
      }),
      RUNS,
    );
  });

  it('a goal reads back the same', () => {
    const path = line.filter((text) => !/^!|^~|:|\.\./.test(text));
    const paths = fc.uniqueArray(path, { maxLength: 3, selector: normalGlob });
    const text = prose.filter((words) => words !== '' && !/```|~~~|<!--/.test(words));
    fc.assert(
      fc.property(
        fc.record({ title: line, text, scope: fc.record({ allow: paths, forbid: paths }, some) }, some),
        (goal) => {
          assert.deepEqual(readClean('goal', writeGoal(goal)).goal, goal);
        },
      ),
      RUNS,
    );
  });

  it('features read back the same', () => {
    const texts = fc.array(soup, { maxLength: 2 });
    const status = fc.constantFrom(...FeatureStatus.options);
    const fulfills = fc.uniqueArray(line, { maxLength: 2 });
    const feature = fc.record({
      description: soup,
      preconditions: texts,
      expectedBehavior: texts,
      verificationSteps: texts,
      fulfills,
      status,
    });
    fc.assert(
      fc.property(fc.array(feature, { minLength: 1, maxLength: 3 }), line, (drafts, milestone) => {
        const features = drafts.map((draft, at) => ({
          ...draft,
          id: `f${at}`,
          milestone,
          dependsOn: at ? ['f0'] : [],
        }));
        assert.deepEqual(readClean('features', writeFeatures(features)).features, features);
      }),
      RUNS,
    );
  });

  it('commands and services read back the same', () => {
    const script = prose.filter(Boolean);
    const service = fc.record(
      {
        name: line,
        start: script,
        healthcheck: script,
        port: fc.integer({ min: 1, max: 65535 }),
        dependsOn: fc.constant([]),
      },
      { ...some, requiredKeys: ['name', 'start', 'dependsOn'] },
    );
    const services = fc.uniqueArray(service, { maxLength: 2, selector: ({ name }) => name });
    fc.assert(
      fc.property(
        fc.record({ commands: fc.dictionary(line, script, { ...some, maxKeys: 3 }), services }, some),
        (project) => {
          assert.deepEqual(readClean('services', addToServices('# Ours\n', project)).project, project);
        },
      ),
      RUNS,
    );
  });
});
