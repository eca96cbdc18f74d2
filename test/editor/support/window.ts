import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEY, longhaul, statusIn } from '../../support/cli';
import { until } from '../../support/scratch';
import { needs } from '../../support/skips';
import { codeServer } from './code-server';
import { findChromium, findCodeServer, PROJECT } from './programs';

const windows = [];

/** A suite that drives the workbench in a browser, which only code-server can be. */
export function describeInBrowser(title, body) {
  describe(`${title} (code-server, scripted model)`, () => {
    before(function () {
      needs(this, 'code-server and Chromium', findCodeServer() && findChromium());
    });
    afterEach(async function () {
      for (const window of windows.splice(0)) {
        if (this.currentTest.state === 'failed') await window.screenshot(`failed ${this.currentTest.title}`);
        await window.close();
      }
    });
    body();
  });
}

/**
 * Opens a folder, a `.code-workspace` file or nothing. The window closes with the test, and `roots` are stopped.
 * `extension` is the folder of one more extension, for this window alone.
 */
export async function openWindow(path, roots = path ? [path] : [], extension = undefined) {
  const { host, newPage } = await codeServer();
  const window = new EditorWindow(await newPage(), roots);
  windows.push(window);
  const kind = path?.endsWith('.code-workspace') ? 'workspace' : 'folder';
  const payload = JSON.stringify([['extensionDevelopmentPath', `vscode-remote://${host}${extension}`]]);
  const more = extension ? `&payload=${encodeURIComponent(payload)}` : '';
  await window.page.goto(`http://${host}/?${path ? `${kind}=${encodeURIComponent(path)}` : 'ew=true'}${more}`, {
    timeout: 180_000,
  });
  await window.ready();
  if (kind === 'workspace') await untilFoldersShow(window.page, path);
  return window;
}

/** VS Code in a browser sometimes opens a workspace without its folders. It reads them again when the file changes. */
function untilFoldersShow(page, workspaceFile) {
  return until(async () => {
    if (await page.locator('.explorer-folders-view .monaco-list-row').first().isVisible()) return true;
    appendFileSync(workspaceFile, '\n');
    // VS Code waits for a quiet moment before it reports a change.
    await sleep(1000);
  }, "the workspace's folders");
}

/** A VS Code window, used as a person would. Every method waits for what it needs. */
export class EditorWindow {
  constructor(page, roots) {
    this.page = page;
    this.roots = roots;
    this.input = page.locator('.quick-input-box input');
    this.statusBar = page.locator('.statusbar-item[id$="longhaul.mission"]');
  }

  async ready() {
    await this.page.locator('.activitybar [aria-label^="Longhaul"]').first().waitFor({ timeout: 120_000 });
  }

  /** VS Code's own command saves the layout first. The browser's reload would restore the tabs of a few seconds ago. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /** Runs a command from the palette. One that has a `when` clause may take a moment to be listed. */
  async command(title) {
    const row = this.page.locator('.quick-input-list .monaco-list-row .label-name').getByText(title, { exact: true });
    let timeout = 3000;
    await until(
      async () => {
        // A webview would keep the key to itself.
        await this.page.locator('.part.statusbar').focus();
        await this.page.keyboard.press('F1');
        try {
          await this.input.fill(`>${title}`, { timeout });
          await row.first().click({ timeout });
          return true;
        } catch {
          // A busy machine needs longer.
          timeout *= 2;
          await this.page.keyboard.press('Escape');
          return false;
        }
      },
      `the command ${title}`,
      60,
    );
  }

  /** Waits for the input box or quick pick with this title. */
  async prompt(title) {
    await this.page.locator('.quick-input-title', { hasText: title }).waitFor();
    return this.input;
  }

  async type(title, text) {
    await (await this.prompt(title)).fill(text);
    await this.input.press('Enter');
  }

  async pick(text) {
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
  }

  /** Waits for the quick pick with this title, and finds the row by typing. */
  async choose(title, text) {
    await (await this.prompt(title)).fill(text);
    await this.pick(text);
  }

  /** Presses a button of the modal dialog that says this. */
  async decide(text, button) {
    await this.page.locator('.monaco-dialog-box', { hasText: text }).getByRole('button', { name: button }).click();
  }

  async openFile(name) {
    await this.command('Go to File...');
    await this.input.fill(name);
    await this.pick(name);
    await this.page.locator('.tab.active', { hasText: name }).waitFor();
  }

  /** The text editor in front. It holds only the lines that are in sight. */
  get editor() {
    return this.page.locator('.editor-instance .view-lines').first();
  }

  get preview() {
    return this.page.frameLocator('iframe.webview').last().frameLocator('#active-frame').locator('body');
  }

  /** `name` is Progress, Events or Pitfalls. */
  view(name) {
    return this.page.locator('.sidebar .pane', { has: this.page.locator(`h3.title:text-is("${name}")`) });
  }

  row(view, text) {
    return this.view(view).locator('.monaco-list-row', { hasText: text }).first();
  }

  notification(text) {
    return this.page.locator('.notification-toast', { hasText: text }).first();
  }

  async press(notification, button) {
    await this.notification(notification).getByRole('button', { name: button, exact: true }).click();
  }

  async clearNotifications() {
    await this.command('Notifications: Clear All Notifications');
  }

  /** Waits until the status bar says this, such as `Done`. */
  async shows(label) {
    await this.statusBar.getByText(`Longhaul: ${label}`).waitFor();
  }

  async setUpModel(model, key = KEY) {
    await this.command('Longhaul: Set Up Model');
    await this.fillInModel(model, key);
  }

  async fillInModel(model, key = KEY) {
    model.passProbes();
    await this.choose(': Provider', 'Another endpoint');
    await this.type(': Endpoint', model.baseUrl);
    await this.type(': API Key', key);
    await this.choose(': Model', 'scripted');
    await this.notification(`will use scripted at ${new URL(model.baseUrl).host}`).waitFor();
  }

  async startMission(goal) {
    await this.command('Longhaul: Start Mission');
    await this.type('Start a Mission in', goal);
    await this.confirmStart();
  }

  /** Takes the summary of the choices, which follows the goal, as it stands. */
  async confirmStart() {
    await (await this.prompt('Ready to Start')).press('Enter');
  }

  /** Approves whatever is asked, from the Progress view, until the condition holds. */
  async approveUntil(condition, what) {
    const approval = this.row('Progress', /^\s*(Approve|Accept)\b(?!ance)/);
    await until(
      async () => {
        if (await condition()) return true;
        // The row may go away between the look and the click.
        if (await approval.isVisible()) {
          await approval.click({ timeout: 5000 }).catch(() => undefined);
          await approval.waitFor({ state: 'hidden', timeout: 5000 }).catch(() => undefined);
        }
        return false;
      },
      what,
      240,
    );
  }

  approveUntilDone() {
    return this.approveUntil(() => this.statusBar.getByText('Longhaul: Done').isVisible(), 'the mission to be done');
  }

  /** Into `test/editor/screenshots/`. With SCREENSHOTS set, in the light theme as well. */
  async screenshot(name) {
    const take = (theme) =>
      this.page.screenshot({
        path: join(PROJECT, 'test/editor/screenshots', `${name.replace(/\W+/g, '-')}-${theme}.png`),
      });
    await take('dark');
    if (!process.env.SCREENSHOTS) return;
    await this.page.emulateMedia({ colorScheme: 'light' });
    await this.page.locator('.monaco-workbench.vs').waitFor();
    await take('light');
    await this.page.emulateMedia({ colorScheme: 'dark' });
    await this.page.locator('.monaco-workbench.vs-dark').waitFor();
  }

  async close() {
    await this.page.close();
    for (const root of this.roots) {
      const status = await statusIn(root).catch(() => undefined);
      if (status?.runnerPid) await longhaul(root, ['stop']);
    }
  }
}
