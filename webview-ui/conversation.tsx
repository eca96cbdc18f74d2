import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Role } from '../src/core/conversation';
import type { DashboardState, Span, TranscriptEntry } from '../src/reports/dashboard/state';
import { Composer } from './composer';
import { Card, Icon, IconButton, Link } from './controls';
import { time } from './format';
import { postRequest } from './host';
import { purposeName, roleName, ROLES } from './labels';
import { VirtualList } from './virtual-list';

interface Props {
  state: DashboardState;
  /** The point in a conversation to scroll to, after a click on the timeline. */
  place: Span['place'];
  leavePlace: () => void;
}

/** Shows one role's conversation live, with a box for sending a message to the agents. */
export function Conversation({ state, place, leavePlace }: Props): VNode {
  const { watched, roles, conversations, entries, drafts } = state;
  const { role, conversation, isPinned, problem } = watched;
  const own = useMemo(() => conversations.filter((each) => each.role === role), [conversations, role]);
  const index = own.findLastIndex(({ id }) => id === conversation);
  const watch = (wanted: Role, id?: string): void => {
    leavePlace();
    postRequest({ type: 'watch', role: wanted, conversation: id });
  };

  const frame = useRef<HTMLDivElement>(null);
  const isThere = place !== undefined && place.conversation === conversation && entries.length > 0;
  const target = useMemo(
    () =>
      isThere
        ? {
            index: Math.max(
              0,
              entries.findIndex(({ replies }) => replies >= place.replies),
            ),
          }
        : undefined,
    [place, isThere],
  );
  useEffect(() => void (place && frame.current?.scrollIntoView({ block: 'center' })), [place, isThere]);

  const current = own[index];
  const { doing, model } = roles[role];
  const pager = current && (
    <>
      {isPinned && <Link title={t('Follow the latest')} onClick={() => watch(role)} />}
      <span class="faint">
        {[purposeName(current.purpose), time(current.at), t('{0} of {1}', index + 1, own.length)].join(' · ')}
      </span>
      <IconButton
        icon="chevron-left"
        title={t('Earlier conversation')}
        isDisabled={index === 0}
        onClick={() => watch(role, own[index - 1]?.id)}
      />
      <IconButton
        icon="chevron-right"
        title={t('Later conversation')}
        isDisabled={index === own.length - 1}
        onClick={() => watch(role, own[index + 1]?.id)}
      />
    </>
  );
  return (
    <Card name="conversation" title={t('Conversations')} tools={pager}>
      <RoleTabs roles={roles} selected={role} select={watch} />
      <div ref={frame} id="transcript" role="tabpanel" aria-labelledby={`tab-${role}`}>
        {problem && <p class="prose empty">{problem}</p>}
        {entries.length === 0 && !problem && <p class="empty">{t('{0} has said nothing yet.', roleName(role))}</p>}
        {entries.length > 0 && <Entries key={conversation} entries={entries} target={target} />}
        <p class="doing faint">
          <Icon name={doing ? 'loading~spin' : 'dash'} />
          <span class="truncated">{doing ?? t('idle')}</span>
          <span>{model}</span>
        </p>
      </div>
      {hasMessageBox(state) && (
        <Composer
          box="message"
          draft={drafts.message}
          label={t('Message to the agents')}
          placeholder={t('Tell the agents something. They get it before their next step.')}
          actions={[{ title: t('Send'), icon: 'send', send: (text) => postRequest({ type: 'say', text }) }]}
        />
      )}
    </Card>
  );
}

/**
 * The message box is hidden while the answer box shows the same draft, as it does for advice. After the mission ends,
 * it stays only if it has unsent text.
 */
function hasMessageBox({ heading, status, drafts: { answer, message } }: DashboardState): boolean {
  if (answer.name === message.name && status.reason && status.choices.some(({ takesText }) => takesText)) return false;
  return !heading.isDone || message.text !== '';
}

function RoleTabs({
  roles,
  selected,
  select,
}: {
  roles: DashboardState['roles'];
  selected: Role;
  select: (role: Role) => void;
}): VNode {
  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && ROLES.at((index + step) % ROLES.length);
    if (!next) return;
    select(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={t('Roles')}>
      {ROLES.map((role, index) => (
        <button
          key={role}
          id={`tab-${role}`}
          role="tab"
          aria-selected={role === selected}
          aria-controls="transcript"
          tabIndex={role === selected ? 0 : -1}
          onClick={() => select(role)}
          onKeyDown={(event) => onKeyDown(event, index)}
        >
          {roleName(role)}
          {roles[role].doing && <span class="live" role="img" aria-label={t('at work')} />}
        </button>
      ))}
    </div>
  );
}

function Entries({ entries, target }: { entries: TranscriptEntry[]; target?: { index: number } }): VNode {
  const [expanded, setExpanded] = useState<number[]>([]);
  const toggle = (index: number): void =>
    setExpanded(expanded.includes(index) ? expanded.filter((each) => each !== index) : [...expanded, index]);
  return (
    <VirtualList
      label={t('Messages and tool calls')}
      items={entries}
      keyOf={(_, index) => index}
      rowHeight={26}
      maxHeight={420}
      followsEnd
      target={target}
    >
      {({ kind, text, tool, subject, result, isError, isCut }, tabIndex, index) => {
        const whole = isCut && (
          <Link
            icon="go-to-file"
            title={t('Open in full')}
            onClick={() => postRequest({ type: 'open', what: 'entry', id: String(index) })}
          />
        );
        if (kind === 'reply')
          return (
            <div class="reply" tabIndex={tabIndex}>
              <Icon name="comment" tone="busy" />
              <p class="prose">
                {text} {whole}
              </p>
            </div>
          );
        const isOpen = expanded.includes(index);
        return (
          <>
            <button class="row" tabIndex={tabIndex} aria-expanded={isOpen} onClick={() => toggle(index)}>
              <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} tone="plain" />
              {kind === 'call' ? <code>{tool}</code> : <em>{t('Input')}</em>}
              <span class="truncated faint">{subject ?? text.slice(0, 200).replace(/^#+ /, '')}</span>
              {isError && (
                <span class="refused">
                  <Icon name="error" tone="bad" />
                  {t('error')}
                </span>
              )}
            </button>
            {isOpen && (
              <div class="expanded">
                {text && <pre tabIndex={0}>{text}</pre>}
                {kind === 'call' && <pre tabIndex={0}>{result ?? t('There is no result yet.')}</pre>}
                {whole}
              </div>
            )}
          </>
        );
      }}
    </VirtualList>
  );
}
