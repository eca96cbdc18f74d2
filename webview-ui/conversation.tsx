import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Role } from '../src/core/conversation';
import type { Board, Entry, Span } from '../src/reports/dashboard/board';
import { Composer } from './composer';
import { Card, Icon, IconButton, Link } from './controls';
import { time } from './figures';
import { ask } from './host';
import { VirtualList } from './virtual-list';
import { purposeName, roleName, ROLES } from './words';

interface Props {
  board: Board;
  /** Where a click on the timeline leads. */
  place: Span['place'];
  leavePlace: () => void;
}

/** One role's conversation as it goes on, and the box for a message. */
export function Conversation({ board, place, leavePlace }: Props): VNode {
  const { watched, roles, conversations, entries, drafts } = board;
  const { role, conversation, isPinned, problem } = watched;
  const own = useMemo(() => conversations.filter((each) => each.role === role), [conversations, role]);
  const index = own.findLastIndex(({ id }) => id === conversation);
  const watch = (wanted: Role, id?: string): void => {
    leavePlace();
    ask({ type: 'watch', role: wanted, conversation: id });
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

  const talk = own[index];
  const { doing, model } = roles[role];
  const pager = talk && (
    <>
      {isPinned && <Link title={t('Follow the latest')} onClick={() => watch(role)} />}
      <span class="faint">
        {[purposeName(talk.purpose), time(talk.at), t('{0} of {1}', index + 1, own.length)].join(' · ')}
      </span>
      <IconButton
        icon="chevron-left"
        title={t('Earlier conversation')}
        isOff={index === 0}
        onClick={() => watch(role, own[index - 1]?.id)}
      />
      <IconButton
        icon="chevron-right"
        title={t('Later conversation')}
        isOff={index === own.length - 1}
        onClick={() => watch(role, own[index + 1]?.id)}
      />
    </>
  );
  return (
    <Card name="conversation" title={t('Conversations')} tools={pager}>
      <RoleTabs roles={roles} chosen={role} choose={watch} />
      <div ref={frame} id="transcript" role="tabpanel" aria-labelledby={`tab-${role}`}>
        {problem && <p class="prose empty">{problem}</p>}
        {entries.length === 0 && !problem && <p class="empty">{t('{0} has said nothing yet.', roleName(role))}</p>}
        {entries.length > 0 && <Entries key={conversation} entries={entries} target={target} />}
        <p class="doing faint">
          <Icon name={doing ? 'loading~spin' : 'dash'} />
          <span class="cut">{doing ?? t('idle')}</span>
          <span>{model}</span>
        </p>
      </div>
      {hasMessageBox(board) && (
        <Composer
          box="message"
          draft={drafts.message}
          label={t('Message to the agents')}
          placeholder={t('Tell the agents something. They get it before their next step.')}
          ways={[{ title: t('Send'), icon: 'send', send: (text) => ask({ type: 'say', text }) }]}
        />
      )}
    </Card>
  );
}

/** A box for advice shows the same draft, so this one gives way to it. Unsent words stay in sight after the end. */
function hasMessageBox({ heading, call, drafts: { answer, message } }: Board): boolean {
  if (answer.name === message.name && call.reason && call.choices.some(({ takesText }) => takesText)) return false;
  return !heading.isDone || message.text !== '';
}

function RoleTabs({
  roles,
  chosen,
  choose,
}: {
  roles: Board['roles'];
  chosen: Role;
  choose: (role: Role) => void;
}): VNode {
  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && ROLES.at((index + step) % ROLES.length);
    if (!next) return;
    choose(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={t('Roles')}>
      {ROLES.map((role, index) => (
        <button
          key={role}
          id={`tab-${role}`}
          role="tab"
          aria-selected={role === chosen}
          aria-controls="transcript"
          tabIndex={role === chosen ? 0 : -1}
          onClick={() => choose(role)}
          onKeyDown={(event) => onKeyDown(event, index)}
        >
          {roleName(role)}
          {roles[role].doing && <span class="live" role="img" aria-label={t('at work')} />}
        </button>
      ))}
    </div>
  );
}

function Entries({ entries, target }: { entries: Entry[]; target?: { index: number } }): VNode {
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const toggle = (index: number): void =>
    setUnfolded(unfolded.includes(index) ? unfolded.filter((each) => each !== index) : [...unfolded, index]);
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
            onClick={() => ask({ type: 'open', what: 'entry', id: String(index) })}
          />
        );
        if (kind === 'said')
          return (
            <div class="said" tabIndex={tabIndex}>
              <Icon name="comment" tone="busy" />
              <p class="prose">
                {text} {whole}
              </p>
            </div>
          );
        const isOpen = unfolded.includes(index);
        return (
          <>
            <button class="row" tabIndex={tabIndex} aria-expanded={isOpen} onClick={() => toggle(index)}>
              <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} tone="plain" />
              {kind === 'call' ? <code>{tool}</code> : <em>{t('Told')}</em>}
              <span class="cut faint">{subject ?? text.slice(0, 200).replace(/^#+ /, '')}</span>
              {isError && (
                <span class="refused">
                  <Icon name="error" tone="bad" />
                  {t('error')}
                </span>
              )}
            </button>
            {isOpen && (
              <div class="unfolded">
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
