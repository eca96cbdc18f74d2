import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { DashboardState, Span } from '../src/reports/dashboard/state';
import { applyChanges } from './apply-changes';
import { Chart } from './chart/chart';
import { Contract } from './contract';
import { Button, Icon } from './controls';
import { Conversation } from './conversation';
import { Glance } from './glance';
import { listen, postRequest } from './host';
import { RecentEventsCard } from './recent-events';
import { SpendingCard } from './spending';
import { Masthead, StatusCard } from './status';

/** How often the timeline's right edge advances when no events arrive. */
const TICK_MS = 2000;

/** `clockOffset` is how far the extension's clock is ahead of the webview's, in milliseconds. */
type Shown = { state: DashboardState; clockOffset: number } | { state?: undefined; problem?: string };

export function App(): VNode {
  const [shown, setShown] = useState<Shown>();
  useEffect(() => {
    const stop = listen((message) => {
      if (message.type === 'nothing') setShown({ problem: message.problem });
      if (message.type !== 'changes') return;
      const clockOffset = message.now - Date.now();
      setShown((before) => ({
        state: applyChanges(message.isFirst ? undefined : before?.state, message),
        clockOffset,
      }));
    });
    postRequest({ type: 'ready' });
    return stop;
  }, []);
  if (!shown) return <Loading />;
  return shown.state ? <Mission key={shown.state.heading.id} {...shown} /> : <NoMission problem={shown.problem} />;
}

function Mission({ state, clockOffset }: { state: DashboardState; clockOffset: number }): VNode {
  const { heading, status, drafts } = state;
  const [, setTick] = useState(0);
  useEffect(() => {
    if (heading.endedAt !== undefined) return undefined;
    const timer = setInterval(() => setTick(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, [heading.endedAt]);

  const [place, setPlace] = useState<Span['place']>();
  const showConversation = ({ lane, place: wanted }: Span): void => {
    if (lane === 'owner' || !wanted) return;
    postRequest({ type: 'watch', role: lane, conversation: wanted.conversation });
    setPlace({ ...wanted });
  };
  return (
    <main>
      <Masthead heading={heading} status={status} />
      <StatusCard status={status} draft={drafts.answer} />
      <div class="pair">
        <RecentEventsCard state={state} />
        <Glance state={state} />
      </div>
      <Chart state={state} end={heading.endedAt ?? Date.now() + clockOffset} showConversation={showConversation} />
      <div class="pair">
        <Contract assertions={state.assertions} />
        <SpendingCard spending={state.spending} roles={state.roles} />
      </div>
      <Conversation state={state} place={place} leavePlace={() => setPlace(undefined)} />
    </main>
  );
}

/** Shown until the first state arrives, which takes a few seconds for a long journal. */
function Loading(): VNode {
  return (
    <main class="no-mission">
      <p class="faint" role="status">
        {t('Reading the mission…')}
      </p>
    </main>
  );
}

function NoMission({ problem }: { problem?: string }): VNode {
  return (
    <main class="no-mission">
      <Icon name={problem ? 'error' : 'target'} />
      <h1>{problem ? t('The mission cannot be read') : t('There is no mission here yet')}</h1>
      <p class="prose">
        {problem ?? t('Once one runs, this page shows what happened, what it cost and whether you are needed.')}
      </p>
      <Button isPrimary title={t('Start Mission')} onClick={() => postRequest({ type: 'start' })} />
    </main>
  );
}
