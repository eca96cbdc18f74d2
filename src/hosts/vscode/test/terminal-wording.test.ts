import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { CLI_SOURCE, ROOT, sources } from '../../../../test/support/sources';
import { inEditorWords, REWORDINGS } from '../../../app/editor-wording';

/** Sources whose texts are never a message in the editor. */
const UNSEEN = [
  // The terminal's own output, but for the commands that the editor calls.
  /\/cli[/.](?!missions|project-ledger|promote|try-model|gate)/,
  // What other editors get, whose commands take the terminal's flags.
  /^src\/hosts\/acp\//,
  // Files that are written into the repository, for readers with or without an editor.
  /\/(status-pages|reports\/report\/[\w-]+|acceptance-page|branch-facts|write-page)\.ts/,
  // Command lines of other programs.
  /\/(scope\/model\/shell|acp\/schema\/agents|workspace\/detectors|network\/package-managers|proof\/run\/runner-hooks)/,
];

/** Texts of those commands that the editor never gets, since it asks for JSON and gives valid flags. */
const NOT_IN_JSON = [
  /^src\/hosts\/cli\/missions\.ts: (?!Mission X )/,
  /^src\/features\/pitfalls\/cli\/promote\.ts: (--|A model proposed|A check must catch)/,
  // Verify This Branch reads no proof file, and asks for a base where the terminal names the flag.
  /^src\/features\/proof\/(model\/proof-file|run\/base-revision)\.ts: /,
  // A part of the refusal of an MCP server that has no consent. The editor asks for the consent itself.
  /^src\/addons\/mcp\/run\/choice\.ts: --mcp X$/,
  // Parts of the refusal to start with no sandbox. The editor asks for that consent itself too.
  /^src\/core\/no-sandbox\.ts: (longhaul doctor|\^There|X --machine)/,
];

const COMMAND = /(?<![\w/.-])longhaul (?!command|process)[a-z]/;

/** The flags that the CLI defines. Those of git and other programs may be named anywhere. */
function flagPattern() {
  const flags = sources(CLI_SOURCE).flatMap(({ text }) => [
    ...text.matchAll(/'(?:-\w, )?(--[a-z-]+)(?: [<[][^']*)?',/g),
  ]);
  assert.ok(flags.length > 40);
  return new RegExp(`(?<![\\w-])(${flags.map(([, flag]) => flag).join('|')})(?![\\w-])`);
}

/** The text of a literal, a template or a sum of those, with an X for each value. */
function textOf(node) {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isTemplateExpression(node))
    return [node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join('X');
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.PlusToken) return undefined;
  return `${textOf(node.left) ?? 'X'}${textOf(node.right) ?? 'X'}`;
}

/** Every text of several words that can reach the editor. */
function messages() {
  const found = [];
  for (const { path, text } of sources()) {
    if (
      UNSEEN.some((pattern) => pattern.test(path)) ||
      path.endsWith('editor-wording.ts') ||
      !/longhaul |--[a-z]/.test(text)
    )
      continue;
    const visit = (node, isPart) => {
      // These go only into files and to the terminal.
      if (/^(CONFIG_TEMPLATE|PITFALLS_TEMPLATE|howToAnswer)$/.test(node.name?.getText())) return;
      if (ts.isCallExpression(node) && /\.(option|description)$/.test(node.expression.getText())) return;
      const words = textOf(node);
      if (!isPart && words?.includes(' ')) found.push({ path, text: words.replace(/\{\d\}/g, 'X') });
      ts.forEachChild(node, (child) => void visit(child, words !== undefined && ts.isBinaryExpression(node)));
    };
    visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true), false);
  }
  const chinese = Object.values(JSON.parse(readFileSync(join(ROOT, 'l10n/bundle.l10n.zh-cn.json'), 'utf8')));
  return [...found, ...chinese.map((text) => ({ path: 'l10n', text }))];
}

describe("the editor's messages", () => {
  it('name no flag or command of the terminal, unless they say to use a terminal', () => {
    const flag = flagPattern();
    const left = messages()
      .map(({ path, text }) => `${path}: ${inEditorWords(text)}`)
      .filter((text) => !NOT_IN_JSON.some((pattern) => pattern.test(text)))
      .filter(
        (text) =>
          (COMMAND.test(text) || flag.test(text)) && !/in a terminal|longhaul executor|\bgit --|diff --git/i.test(text),
      );
    assert.deepEqual(left, [], 'Reword these, or add them to src/app/editor-wording.ts.');
  });

  it('are reworded by no rule that has lost its message', () => {
    const texts = messages().map(({ text }) => text);
    const unused = REWORDINGS.filter(([pattern]) => !texts.some((text) => text.search(pattern) >= 0));
    assert.deepEqual(unused, []);
  });

  it('come out the same when they are reworded twice', () => {
    for (const { text } of messages()) assert.equal(inEditorWords(inEditorWords(text)), inEditorWords(text));
  });

  it('leave the words of a person or a model as they are', () => {
    for (const text of ['Run `npm publish --yes --force`?', 'Make "longhaul status" print --max-steps'])
      assert.equal(inEditorWords(text), text);
  });
});
