/** The dashboard of a window, used as a person would. */
export class DashboardPage {
  constructor(window) {
    this.window = window;
    this.body = window.page
      .frameLocator('iframe.webview[src*="extensionId=longhaul.longhaul"]')
      .frameLocator('#active-frame')
      .locator('body');
  }

  async open() {
    await this.window.command('Longhaul: Open Dashboard');
    await this.body.locator('h1').waitFor();
  }

  region(name) {
    return this.body.getByRole('region', { name, exact: true });
  }

  button(region, name) {
    return this.region(region).getByRole('button', { name });
  }

  /** The marks of a lane of the timeline, or of the context graph. */
  marks(lane, name) {
    return this.body.getByRole('toolbar', { name: lane }).getByRole('button', { name });
  }

  get focused() {
    return this.body.locator(':focus');
  }

  /** Whether anything reaches beyond the page's sides. */
  overflows() {
    return this.body.evaluate(({ parentElement: page }) => page.scrollWidth > page.clientWidth);
  }
}
