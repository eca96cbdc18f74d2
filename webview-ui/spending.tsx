import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Usage } from '../src/core/conversation';
import type { DashboardState, Meter } from '../src/reports/dashboard/state';
import { Card } from './controls';
import { cost, count, duration, percent } from './format';
import { roleName, ROLES } from './labels';
import { MeterBar } from './meter';

export function SpendingCard({ spending, roles }: Pick<DashboardState, 'spending' | 'roles'>): VNode {
  const { byRole, total, editorRequests } = spending;
  const cells = ({ inputTokens, cachedTokens, outputTokens, cost: money }: Usage): VNode => (
    <>
      <td>{count(inputTokens)}</td>
      <td>{percent(cachedTokens, inputTokens)}</td>
      <td>{count(outputTokens)}</td>
      <td>{money === undefined ? '–' : cost(money)}</td>
    </>
  );
  return (
    <Card name="spending" title={t('Spending')} note={total.estimated ? t('partly estimated') : undefined}>
      <table>
        <thead>
          <tr>
            {[t('Role'), t('Tokens in'), t('Cached'), t('Out'), t('Cost')].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ROLES.map((role) => (
            <tr key={role}>
              <th scope="row" title={roles[role].model}>
                {roleName(role)}
              </th>
              {cells(byRole[role])}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">{t('Total')}</th>
            {cells(total)}
          </tr>
        </tfoot>
      </table>
      <Budget name={t('Time')} meter={spending.seconds} amount={duration} />
      <Budget name={t('Tokens')} meter={spending.tokens} amount={count} />
      <Budget name={t('Steps')} meter={spending.steps} amount={(steps) => steps.toLocaleString()} />
      {spending.cost ? (
        <Budget name={t('Cost')} meter={spending.cost} amount={cost} />
      ) : (
        <p class="faint">{t('No cost is known. Give the model a price in .agent/config.yaml to see one.')}</p>
      )}
      {editorRequests > 0 && <p class="faint">{t("Requests to the editor's own models: {0}", editorRequests)}</p>}
    </Card>
  );
}

function Budget({ name, meter, amount }: { name: string; meter: Meter; amount: (value: number) => string }): VNode {
  const { used, limit, more } = meter;
  return (
    <div class="budget">
      <p>
        <span>{name}</span>
        {more && (
          <span class="faint">{t('forecast {0} to {1}', amount(used + more.low), amount(used + more.high))}</span>
        )}
        <span class="figure">
          {limit === undefined ? t('{0}, with no limit', amount(used)) : t('{0} of {1}', amount(used), amount(limit))}
        </span>
      </p>
      <MeterBar meter={meter} />
    </div>
  );
}
