import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT, sources } from '../../../../test/support/sources';
import { describeQuestion } from '../../../app/questions';
import { ROLE_NAMES } from '../../../core/conversation';
import { Finding } from '../../../core/evidence';
import { FeatureStatus } from '../../../core/plan';
import { SLICE_OUTCOMES } from '../../../core/slices';
import { FileChange } from '../../../core/snapshot';
import { CHECK_QUESTIONS } from '../../../features/context/schema/events';
import { NOTE_NAMES } from '../../../features/notes/schema/state';
import { PARTS } from '../../../features/pitfalls/schema/pitfall';
import { english } from '../../../lib/text';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const [bundle, manifest, manifestInChinese] = [
  'l10n/bundle.l10n.zh-cn.json',
  'package.nls.json',
  'package.nls.zh-cn.json',
].map((path) => JSON.parse(read(path)));

/** The words that reach `t` as values, and not as literals. */
const VOCABULARY = [
  ...Object.values(ROLE_NAMES),
  ...['Owner', 'Runner', 'Router', 'Editor'],
  ...FeatureStatus.options.map((status) => status.replace('_', ' ')),
  ...['pending', 'passed', 'failed', 'waived'],
  ...Object.entries(SLICE_OUTCOMES).flat(),
  ...FileChange.shape.kind.options,
  ...Finding.shape.kind.options,
  ...CHECK_QUESTIONS,
  ...Object.values(NOTE_NAMES),
  ...['stalled', 'adrift'],
  ...['right', 'uncertain', 'wrong'],
  ...PARTS.map(([, label]) => label),
  ...['rule', 'guidance', 'hook', 'validator', 'command', 'check', 'guard'],
];

/** Each text that the sources translate, with the number of values that its call gives. */
function sourceTexts() {
  const texts = [];
  const visit = (node) => {
    if (ts.isCallExpression(node)) {
      const [name, [first, ...rest]] = [node.expression.getText().replace(/\s/g, ''), node.arguments];
      if (/^(vscode\.l10n\.|this\.)?t$/.test(name) && ts.isStringLiteralLike(first))
        texts.push([first.text, rest.length]);
      if (name === 'plural' && rest.length === 2) texts.push([`{0} ${rest[0].text}`, 1], [`{0} ${rest[0].text}s`, 1]);
    }
    ts.forEachChild(node, visit);
  };
  for (const { path, text } of sources())
    if (/\bt[(),]/.test(text)) visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  return texts;
}

/** What a translation must keep: placeholders, command links, code and line breaks. */
function marksOf(text) {
  return (text.match(/\{\d+\}|\(command:[^)]*\)|`[^`]*`|\n/g) ?? []).sort();
}

function assertTranslates(translations, originals) {
  const lacking = (these, those) => Object.keys(these).filter((key) => !Object.hasOwn(those, key));
  assert.deepEqual(
    { untranslated: lacking(originals, translations), unused: lacking(translations, originals) },
    { untranslated: [], unused: [] },
  );
  for (const [key, text] of Object.entries(originals)) {
    assert.deepEqual(marksOf(translations[key]), marksOf(text), key);
    assert.notEqual(translations[key].trim(), '', key);
  }
}

describe('the Chinese translation', () => {
  it('has every text of the extension and the dashboard and no other, with the same placeholders', () => {
    const texts = sourceTexts();
    const all = [...texts.map(([text]) => text), ...VOCABULARY];
    assertTranslates(bundle, Object.fromEntries(all.map((text) => [text, text])));
    assert.deepEqual(
      texts.filter(([text, values]) => new Set(text.match(/\{\d+\}/g)).size !== values),
      [],
    );
  });

  it('has every text of the manifest and no other, with the same links', () => {
    const shown = /^(title|name|description|markdownDescription|contents|altText)$/;
    const texts = [];
    JSON.parse(read('package.json'), (key, value) => {
      if (shown.test(key) && typeof value === 'string' && !/^longhaul$/i.test(value)) texts.push(value);
      return value;
    });
    assert.deepEqual(new Set(texts), new Set(Object.keys(manifest).map((key) => `%${key}%`)));
    assertTranslates(manifestInChinese, manifest);
  });

  it("ends a review's title with its subject, since the tab is known by how it begins", () => {
    assert.match(bundle['Review {0}: {1}'], /\{0\}.+\{1\}$/);
    assert.match(bundle['Preview: {0}'], /.\{0\}$/);
  });

  it("leaves a model's words as they are, in either language", () => {
    const question = { kind: 'clarification', text: 'Is {1} or $& meant?', assumption: 'Keep {0}.' };
    const chinese = (text, ...values) => english(bundle[text], ...values);
    assert.equal(describeQuestion(question), 'Master asks: Is {1} or $& meant? Unless you say otherwise: Keep {0}.');
    assert.equal(describeQuestion(question, chinese), '主控提问：Is {1} or $& meant? 如无异议，将假设：Keep {0}.');
  });
});
