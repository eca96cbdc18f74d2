import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';

export interface Template extends vscode.QuickPickItem {
  /** The goal's text, with each blank between ‹ and ›. The first blank is the title. */
  text: string;
}

const BLANK = /(‹[^‹›]+›)/g;

export function templates(): Template[] {
  const title = `# ${blank(vscode.l10n.t('the goal in one line'))}`;
  const section = (heading: string, ...items: string[]): string =>
    [`## ${heading}\n`, ...items.map((item) => `- ${item}`)].join('\n');
  const template = (label: string, description: string, ...sections: string[]): Template => ({
    label,
    description,
    text: `${[title, ...sections].join('\n\n')}\n`,
  });
  const [mustHave, constraints, done] = [
    vscode.l10n.t('Must have'),
    vscode.l10n.t('Constraints'),
    vscode.l10n.t('Done when'),
  ];
  const oldTests = vscode.l10n.t('The existing tests pass unchanged.');
  return [
    template(
      `$(sparkle) ${vscode.l10n.t('Feature')}`,
      vscode.l10n.t('Something new that a user can do'),
      blank(vscode.l10n.t('who needs it, and what for')),
      section(
        mustHave,
        blank(vscode.l10n.t('what a user does, and what they then see')),
        blank(vscode.l10n.t('what happens on bad input')),
      ),
      section(constraints, blank(vscode.l10n.t('existing code to follow, and behaviour that must stay'))),
      section(done, vscode.l10n.t('New tests cover each must-have, and the docs describe it.'), oldTests),
    ),
    template(
      `$(bug) ${vscode.l10n.t('Bug')}`,
      vscode.l10n.t('Something is wrong, and a test should prove the fix'),
      section(
        vscode.l10n.t('To reproduce'),
        blank(vscode.l10n.t('the steps or the command')),
        blank(vscode.l10n.t('what happens, with the exact error')),
        blank(vscode.l10n.t('what should happen instead')),
      ),
      section(
        done,
        vscode.l10n.t('A new test fails without the fix and passes with it.'),
        vscode.l10n.t('The cause is fixed wherever it occurs.'),
        oldTests,
      ),
    ),
    template(
      `$(arrow-swap) ${vscode.l10n.t('Migration')}`,
      vscode.l10n.t('The same change in many places, with behaviour kept'),
      blank(vscode.l10n.t('from what to what, and where the differences are described')),
      section(constraints, blank(vscode.l10n.t('the interfaces and the output that must stay exactly as they are'))),
      section(
        done,
        blank(vscode.l10n.t('a search that finds every old use, and must then find none')),
        vscode.l10n.t('Code that has no tests gets them before it moves.'),
        oldTests,
      ),
    ),
    template(
      `$(new-folder) ${vscode.l10n.t('New project')}`,
      vscode.l10n.t('From an empty folder'),
      blank(vscode.l10n.t('who needs it, and what for')),
      section(
        mustHave,
        blank(vscode.l10n.t('what a user does, and what they then see')),
        blank(vscode.l10n.t('what happens on bad input')),
      ),
      section(constraints, blank(vscode.l10n.t('the language, the libraries, and where it must run'))),
      section(
        done,
        vscode.l10n.t('One command runs the tests, which cover each must-have.'),
        vscode.l10n.t('A README says how to install and run it.'),
      ),
    ),
  ];
}

function blank(hint: string): string {
  return `‹${hint}›`;
}

/** Opens an unsaved document in which Tab goes from blank to blank, with a link to start above its first line. */
export async function openTemplate({ text }: Template, title: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ language: 'markdown' });
  const snippet = new vscode.SnippetString();
  for (const part of (title ? text.replace(/‹.*›/, () => title) : text).split(BLANK)) {
    if (part.startsWith('‹')) snippet.appendPlaceholder(part);
    else snippet.appendText(part);
  }
  const command = {
    title: `$(rocket) ${vscode.l10n.t('Start a mission with this goal')}`,
    command: COMMAND.startMissionFromFile,
    arguments: [document.uri],
  };
  const lens = vscode.languages.registerCodeLensProvider(
    { scheme: document.uri.scheme },
    {
      provideCodeLenses: (each) =>
        each === document ? [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)] : [],
    },
  );
  const closing = vscode.workspace.onDidCloseTextDocument((closed) => {
    if (closed === document) vscode.Disposable.from(lens, closing).dispose();
  });
  await (await vscode.window.showTextDocument(document)).insertSnippet(snippet);
}

/** Finds the first template blank that the owner has not filled in. */
export function firstBlank(document: vscode.TextDocument): vscode.Range | undefined {
  const known = new Set(templates().flatMap(({ text }) => text.match(BLANK) ?? []));
  const left = [...document.getText().matchAll(BLANK)].find(([words]) => known.has(words));
  return left && new vscode.Range(document.positionAt(left.index), document.positionAt(left.index + left[0].length));
}
