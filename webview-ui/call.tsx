import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Call, Choice, Draft, Heading } from '../src/reports/dashboard/board';
import { Composer } from './composer';
import { Button, Icon } from './controls';
import { time } from './figures';
import { ask } from './host';

const TONES = { 'needs-you': 'asks', failed: 'bad', finished: 'good' } as const;

/** The goal and the state. When there is nothing to explain, the buttons stand here too. */
export function Masthead({ heading, call }: { heading: Heading; call: Call }): VNode {
  const tone = call.urgency ? TONES[call.urgency] : call.isWorking ? 'busy' : 'plain';
  return (
    <header class="masthead">
      <div>
        <h1>{heading.title}</h1>
        <p>
          <span class={`state ${tone}`}>
            <Icon name={call.icon} tone={tone} />
            {call.label}
          </span>
          <span class="faint">
            {t('Started {0}', time(heading.startedAt))}
            {call.isWorking && !call.reason && ` · ${t('Nothing needs you')}`}
          </span>
        </p>
      </div>
      {!call.reason && <Choices choices={call.choices} hasMain={!call.isWorking} />}
      {/* A countdown in the label would be read out every second. */}
      <p class="unseen" role="status">
        {call.urgency && `${call.label}. ${call.reason ?? ''}`}
      </p>
    </header>
  );
}

/** What needs the owner, with every way to answer it. */
export function CallCard({ call, draft }: { call: Call; draft: Draft }): VNode | null {
  const { urgency, reason, choices } = call;
  if (!reason) return null;
  const worded = choices.filter(({ takesText }) => takesText);
  const tone = urgency ? TONES[urgency] : 'plain';
  return (
    <section class={`card call ${tone}`} aria-label={urgency === 'finished' ? t('Result') : t('What needs you')}>
      <Icon name={urgency ? call.icon : 'info'} tone={tone} />
      <div>
        <p class="prose reason">{reason}</p>
        <Choices choices={choices.filter(({ takesText }) => !takesText)} hasMain={urgency !== undefined} />
        {worded.length > 0 && (
          <Composer
            key={draft.name}
            box="answer"
            draft={draft}
            label={t('Your answer')}
            placeholder={t('Or answer in your own words')}
            ways={worded.map(({ key, title, icon }) => ({
              title,
              icon,
              send: (text) => ask({ type: 'choose', key, text }),
            }))}
          />
        )}
      </div>
    </section>
  );
}

function Choices({ choices, hasMain }: { choices: Choice[]; hasMain: boolean }): VNode {
  return (
    <div class="buttons">
      {choices.map(({ key, title, icon }, index) => (
        <Button
          key={key}
          title={title}
          icon={icon}
          isMain={hasMain && index === 0}
          onClick={() => ask({ type: 'choose', key })}
        />
      ))}
    </div>
  );
}
