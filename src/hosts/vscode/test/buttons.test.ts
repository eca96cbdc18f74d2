import assert from 'node:assert/strict';
import ts from 'typescript';
import { EDITOR_SOURCE, sources } from '../../../../test/support/sources';

/** The commands that do not depend on which mission the window shows. */
const INDEPENDENT =
  /^(startMission\w*|switchFolder|stopListed|setUpModel|tryExample|cancelPreview|openDetail|\w+Pitfalls?|removeRule|startRouter|setChannelSecrets|showRoutedMission)$/;
const MISSION_ACTIONS = /^(RESUME|PAUSE|GIVE_ADVICE|REDO|COMMIT|SWITCH|CREATE_PULL_REQUEST|OPEN_REPORT|answersTo)$/;

/** The actions on the shown mission within this expression, but for those that are tied to a mission. */
function untiedIn(node) {
  if (ts.isCallExpression(node) && /^(forMission|onMission)$/.test(node.expression.getText())) return [];
  if (ts.isIdentifier(node)) return MISSION_ACTIONS.test(node.text) ? [node.text] : [];
  if (ts.isPropertyAccessExpression(node) && node.expression.getText() === 'COMMAND')
    return INDEPENDENT.test(node.name.text) ? [] : [node.getText()];
  return node.getChildren().flatMap(untiedIn);
}

describe("a notification's buttons", () => {
  it('are tied to a mission wherever they act on one', () => {
    const [untied, shown] = [[], []];
    for (const { path: name, text } of sources(EDITOR_SOURCE)) {
      const visit = (node) => {
        const isCall = ts.isCallExpression(node) || ts.isNewExpression(node);
        if (isCall && /^(showMessage|ActionableError|StaleActionError)$/.test(node.expression.getText())) {
          shown.push(name);
          untied.push(...node.arguments.flatMap(untiedIn).map((action) => `${name}: ${action}`));
        }
        ts.forEachChild(node, visit);
      };
      visit(ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true));
    }
    assert.ok(shown.length > 50);
    assert.deepEqual(untied, [], 'Wrap these in forMission.');
  });
});
