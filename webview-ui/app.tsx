import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Board, Span } from '../src/reports/dashboard/board';
import { withChanges } from './board';
import { CallCard, Masthead } from './call';
import { Chart } from './chart/chart';
import { Contract } from './contract';
import { Button, Icon } from './controls';
import { Conversation } from './conversation';
import { Glance } from './glance';
import { ask, listen } from './host';
import { NewsCard } from './news';
import { SpendingCard } from './spending';

/** How often the open end of the timeline moves on when nothing else happens. */
const TICK_MS = 2000;

/** `lead` is how far the host's clock is ahead of this one. */
type Shown = { board: Board; lead: number } | { board?: undefined; problem?: string };

export function App(): VNode {
  const [shown, setShown] = useState<Shown>();
  useEffect(() => {
    const stop = listen((delivery) => {
      if (delivery.type === 'nothing') setShown({ problem: delivery.problem });
      if (delivery.type !== 'changes') return;
      const lead = delivery.now - Date.now();
      setShown((before) => ({ board: withChanges(delivery.isFirst ? undefined : before?.board, delivery), lead }));
    });
    ask({ type: 'ready' });
    return stop;
  }, []);
  if (!shown) return <Reading />;
  return shown.board ? <Mission key={shown.board.heading.id} {...shown} /> : <NoMission problem={shown.problem} />;
}

function Mission({ board, lead }: { board: Board; lead: number }): VNode {
  const { heading, call, drafts } = board;
  const [, setTick] = useState(0);
  useEffect(() => {
    if (heading.endedAt !== undefined) return undefined;
    const timer = setInterval(() => setTick(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, [heading.endedAt]);

  const [place, setPlace] = useState<Span['place']>();
  const showConversation = ({ lane, place: wanted }: Span): void => {
    if (lane === 'owner' || !wanted) return;
    ask({ type: 'watch', role: lane, conversation: wanted.conversation });
    setPlace({ ...wanted });
  };
  return (
    <main>
      <Masthead heading={heading} call={call} />
      <CallCard call={call} draft={drafts.answer} />
      <div class="pair">
        <NewsCard board={board} />
        <Glance board={board} />
      </div>
      <Chart board={board} end={heading.endedAt ?? Date.now() + lead} showConversation={showConversation} />
      <div class="pair">
        <Contract claims={board.assertions} />
        <SpendingCard spending={board.spending} roles={board.roles} />
      </div>
      <Conversation board={board} place={place} leavePlace={() => setPlace(undefined)} />
    </main>
  );
}

/** A long journal takes some seconds. */
function Reading(): VNode {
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
      <Button isMain title={t('Start Mission')} onClick={() => ask({ type: 'start' })} />
    </main>
  );
}
