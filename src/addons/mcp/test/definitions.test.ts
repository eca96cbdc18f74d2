import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readConfig } from '../../../app/config';
import { readJson } from '../../../lib/json';
import { describeServer, expand, readEnvFile, serversIn } from '../model/mcp-servers';
import { readSkill } from '../model/skill';
import { specOfListed } from '../run/tool-spec';

const parametersOf = (inputSchema) =>
  JSON.parse(JSON.stringify(specOfListed('s', { name: 't', inputSchema }).parameters));

describe('definitions of MCP servers', () => {
  for (const [text, problem] of [
    ['mcp: [a]', /go by name/],
    ['mcp:\n  a: { args: [x] }', /needs a command or a url/],
    ['mcp:\n  a: { command: x, args: one two }', /"args" must be a list/],
    ['mcp:\n  a: { command: x, env: [A] }', /"env" must hold names/],
    ['agent: codex', /cannot set "agent".*--agent/],
  ]) {
    it(`refuses ${JSON.stringify(text)}`, () => {
      assert.match(readConfig({ name: 'config.yaml', bytes: Buffer.from(text) }).problems[0].message, problem);
    });
  }

  it('are shown with nothing that could hide a part, and a bad one spoils no other', () => {
    const servers = { bad: {}, a: { command: 'x', args: ['a b', '\u001b[2K\u202e'], env: { A: 'literal' } } };
    const [server, ...rest] = serversIn(readJson(JSON.stringify({ servers }), assert.fail), () => undefined);
    assert.deepEqual(rest, []);
    assert.deepEqual(describeServer(server, [], false), [
      'Runs: x "a b" "\\u001b[2K\\u{202e}"',
      'Variables: A=literal',
    ]);
    assert.equal(describeServer(server, [], true)[1], 'Variables: A');
  });

  it('expand a variable once, and read an envFile as people write it', () => {
    const variables = { named: {}, env: { A: '${env:B}', B: 'secret' } };
    assert.equal(expand('${env:A} ${HOME} ${constructor}', variables), '${env:B} ${HOME} ${constructor}');
    const envFileVariables = readEnvFile('# no\nexport A = 1 # why\nB="x #\\ny"\nC=\'q\'\nD=\n');
    assert.deepEqual(envFileVariables, { A: '1', B: 'x #\ny', C: 'q', D: '' });
  });
});

describe("an MCP server's tools", () => {
  it('get legal names that differ', () => {
    const long = 'x'.repeat(80);
    const pairs = [
      ['a', 'b.c'],
      ['a', 'b_c'],
      ['a__b', 'c'],
      ['a', 'b__c'],
      ['a', long],
      ['a', `${long}y`],
      ['库', '查'],
    ];
    const names = pairs.map(([server, name]) => specOfListed(server, { name, inputSchema: {} }).name);
    assert.equal(new Set(names).size, pairs.length);
    for (const name of names) assert.match(name, /^mcp__[\w-]{1,59}$/);
  });

  it('get schemas without references or unions', () => {
    const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } };
    const properties = {
      tree: { $ref: '#/$defs/node' },
      mode: { oneOf: [{ const: 'a' }, { const: 'b' }] },
      count: { type: ['null', 'integer'], enum: [1, 2], minimum: 1 },
      list: { anyOf: [{ type: 'null' }, { type: 'array' }], description: 'Some.' },
    };
    const plain = parametersOf({ $defs: { node }, allOf: [{ properties, required: ['mode', 'gone'] }] });
    assert.deepEqual(plain.required, ['mode']);
    const { tree, ...rest } = plain.properties;
    assert.equal(tree.properties.next.type, 'object');
    assert.deepEqual(rest, {
      mode: { type: 'string', enum: ['a', 'b'] },
      count: { type: 'integer', description: 'One of [1,2].' },
      list: { type: 'array', description: 'Some.', items: { type: 'string' } },
    });
  });

  it('get an object schema whatever they list', () => {
    const key = fc.constantFrom('properties', 'items', 'anyOf', 'allOf', '$ref', 'enum', 'type', 'required', 'a');
    const values = [fc.constantFrom('#', '#/properties', 'array', 'object', null, 1)];
    const property = fc.property(fc.object({ key, values }), (schema) => parametersOf(schema).type === 'object');
    fc.assert(property, { seed: 9, numRuns: 300 });
  });
});

describe('a skill', () => {
  for (const [text, description] of [
    ['---\nname: a\ndescription: "Quoted: yes"\n---\nBody', 'Quoted: yes'],
    ['---\ndescription: Use when: asked\n  and then\nname: a\n---\nBody', 'Use when: asked and then'],
    ['---\ndescription: >-\n  Folded\n  text\nother: a: b\n---\nBody', 'Folded text'],
    ['# A title\nBody', 'A title'],
  ]) {
    it(`is described as "${description}"`, () => assert.equal(readSkill(text).description, description));
  }
});
