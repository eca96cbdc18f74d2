import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import type { DashboardState, Health, Tone } from '../src/reports/dashboard/state';
import { Icon } from './controls';
import { cost, count, duration, percent } from './format';
import { Bar, MeterBar } from './meter';

/** Four tiles that summarise the mission: its health, assertions proven, time used, and cost or tokens. */
export function Glance({ state: { progress, assertions, spending } }: { state: DashboardState }): VNode {
  const { health, why, features, feature } = progress;
  const { seconds, tokens, cost: money } = spending;
  const [tone, icon, words] = describeHealth(health);
  const countOf = (status: string): number => assertions.filter((each) => each.status === status).length;
  const [passed, failed, waived] = [countOf('passed'), countOf('failed'), countOf('waived')];
  const built =
    features.total > 0 ? t('{0} of {1} features built', features.finished, features.total) : t('No plan yet');
  const exceptions = [failed > 0 && t('{0} failed', failed), waived > 0 && t('{0} waived', waived)].filter(Boolean);
  const spent = money ?? tokens;
  const amount = money ? cost : count;
  return (
    <section class="glance" aria-label={t('At a glance')}>
      <Tile
        name={t('Course')}
        note={why ?? (feature ? `${built} · ${feature}` : built)}
        value={
          <>
            <Icon name={icon} tone={tone} />
            {words}
          </>
        }
      >
        <Bar parts={[['busy', features.finished]]} whole={features.total} />
      </Tile>
      <Tile
        name={t('Proven')}
        value={assertions.length > 0 ? t('{0} of {1}', passed, assertions.length) : '–'}
        note={exceptions.join(' · ') || t('assertions')}
      >
        <Bar
          parts={[
            ['good', passed],
            ['bad', failed],
            ['plain', waived],
          ]}
          whole={assertions.length}
        />
      </Tile>
      <Tile
        name={t('Time at work')}
        value={duration(seconds.used)}
        note={
          seconds.more
            ? t('{0} to {1} more', duration(seconds.more.low), duration(seconds.more.high))
            : t('of {0}', duration(seconds.limit ?? 0))
        }
      >
        <MeterBar meter={seconds} />
      </Tile>
      <Tile
        name={money ? t('Cost') : t('Tokens')}
        value={amount(spent.used)}
        note={
          spent.more
            ? t('{0} to {1} more', amount(spent.more.low), amount(spent.more.high))
            : spent.limit === undefined
              ? t('no limit is set')
              : t('{0} of the budget', percent(spent.used, spent.limit))
        }
      >
        <MeterBar meter={spent} />
      </Tile>
    </section>
  );
}

function Tile(props: { name: string; value: ComponentChildren; note: string; children: ComponentChildren }): VNode {
  return (
    <div class="card tile">
      <h2>{props.name}</h2>
      <p class="value">{props.value}</p>
      <p class="faint note" title={props.note}>
        {props.note}
      </p>
      {props.children}
    </div>
  );
}

function describeHealth(health: Health): [Tone | 'busy', icon: string, words: string] {
  const descriptions: Record<Health, ReturnType<typeof describeHealth>> = {
    planning: ['busy', 'compass', t('Planning')],
    'on-course': ['good', 'compass', t('On course')],
    outage: ['asks', 'watch', t('Held up')],
    stalled: ['asks', 'pulse', t('Stalled')],
    fixing: ['asks', 'tools', t('Fixing')],
    parked: ['asks', 'bell-dot', t('Partly held up')],
    'over-budget': ['asks', 'graph-line', t('Budget at risk')],
    halted: ['plain', 'debug-pause', t('Not running')],
    proven: ['good', 'verified', t('Finished')],
  };
  return descriptions[health];
}
