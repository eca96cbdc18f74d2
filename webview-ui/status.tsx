import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Choice, Draft, Heading, StatusView } from '../src/reports/dashboard/state';
import { Composer } from './composer';
import { Button, Icon } from './controls';
import { time } from './format';
import { postRequest } from './host';
import { QuestionItems } from './question-items';

const TONES = { 'needs-you': 'asks', failed: 'bad', finished: 'good' } as const;

/** Shows the mission's title and status, and the action buttons too when there is no `StatusCard` to hold them. */
export function Masthead({ heading, status }: { heading: Heading; status: StatusView }): VNode {
  const tone = status.urgency ? TONES[status.urgency] : status.isWorking ? 'busy' : 'plain';
  return (
    <header class="masthead">
      <div>
        <h1>{heading.title}</h1>
        <p>
          <span class={`state ${tone}`}>
            <Icon name={status.icon} tone={tone} />
            {status.label}
          </span>
          <span class="faint">
            {t('Started {0}', time(heading.startedAt))}
            {status.isWorking && !status.reason && ` · ${t('Nothing needs you')}`}
          </span>
        </p>
      </div>
      {!status.reason && <Choices choices={status.choices} hasPrimary={!status.isWorking} />}
      {/* Only urgent states are announced: a screen reader would read out a countdown every second. */}
      <p class="visually-hidden" role="status">
        {status.urgency && `${status.label}. ${status.reason ?? ''}`}
      </p>
    </header>
  );
}

/** Shows the reason for the status, such as a question for the owner, with the buttons and text box to respond. */
export function StatusCard({ status, draft }: { status: StatusView; draft: Draft }): VNode | null {
  const { urgency, reason, choices, items = [] } = status;
  if (!reason) return null;
  const textChoices = choices.filter(({ takesText }) => takesText);
  const tone = urgency ? TONES[urgency] : 'plain';
  return (
    <section class={`card status-card ${tone}`} aria-label={urgency === 'finished' ? t('Result') : t('What needs you')}>
      <Icon name={urgency ? status.icon : 'info'} tone={tone} />
      <div>
        <p class="prose reason">{reason}</p>
        {items.length > 0 && <QuestionItems items={items} />}
        <Choices choices={choices.filter(({ takesText }) => !takesText)} hasPrimary={urgency !== undefined} />
        {textChoices.length > 0 && (
          <Composer
            key={draft.name}
            box="answer"
            draft={draft}
            label={urgency === 'finished' ? t('The goal of a follow-up') : t('Your answer')}
            placeholder={urgency === 'finished' ? t('What should be done next?') : t('Or answer in your own words')}
            actions={textChoices.map(({ key, title, icon }) => ({
              title,
              icon,
              send: (text) => postRequest({ type: 'choose', key, text }),
            }))}
          />
        )}
      </div>
    </section>
  );
}

function Choices({ choices, hasPrimary }: { choices: Choice[]; hasPrimary: boolean }): VNode {
  return (
    <div class="buttons">
      {choices.map(({ key, title, icon }, index) => (
        <Button
          key={key}
          title={title}
          icon={icon}
          isPrimary={hasPrimary && index === 0}
          onClick={() => postRequest({ type: 'choose', key })}
        />
      ))}
    </div>
  );
}
