import assert from 'node:assert/strict';
import { until } from '../support/scratch';
import { codeServer } from './support/code-server';
import { DashboardPage } from './support/dashboard';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('the editor in Chinese', () => {
  it('plays the example from the welcome to the proof', async function () {
    this.timeout(900_000);
    await codeServer('zh-cn');
    const window = await openWindow();
    const { page } = window;
    await page.locator('.activitybar [aria-label^="Longhaul"]').first().click();
    await window.view('进度').getByText('试用示例任务').waitFor();
    await window.screenshot('zh welcome');
    await window.command('Longhaul: 设置模型');
    await window.prompt('设置模型：提供商');
    await window.screenshot('zh model');
    await page.keyboard.press('Escape');

    await window.command('Longhaul: 试用示例任务');
    window.roots.push(await until(() => new URL(page.url()).searchParams.get('folder'), 'the copy to open', 120));
    const dashboard = new DashboardPage(window);
    await window.row('进度', '批准计划').waitFor({ timeout: 240_000 });
    await dashboard.region('需要你处理的事项').getByText('计划等你批准。').waitFor();
    await window.screenshot('zh plan');
    await window.row('进度', '批准计划').click();

    await window.row('进度', '审查切片').click({ timeout: 240_000 });
    await page.locator('.tab.active', { hasText: '审查 S1：' }).waitFor();
    // This button is there only if the tab is known by its translated title.
    const approve = page.locator('.editor-actions').getByRole('button', { name: '批准切片' });
    await approve.waitFor();
    await window.screenshot('zh slice');
    await approve.click();

    await window.statusBar.getByText('Longhaul: 已完成').waitFor({ timeout: 480_000 });
    await window.clearNotifications();
    await window.command('Longhaul: 打开仪表板');
    await dashboard.region('结果').getByText('终验通过').waitFor();
    await window.screenshot('zh done');
    assert.doesNotMatch(await page.locator('.sidebar').innerText(), /\{\d\}|%\w+\.\w+%/);
    await dashboard.region('用量').scrollIntoViewIfNeeded();
    await window.screenshot('zh spending');
    await window.command('Longhaul: 启动任务');
    await window.type('中启动任务', '给购物车加上 {0} 折扣');
    await window.prompt('准备启动');
    await window.screenshot('zh start');
  });
});
