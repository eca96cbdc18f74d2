import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AssertionRow, EvidencePreview, Tone } from '../src/reports/dashboard/state';
import { Card, Icon, Link } from './controls';
import { listen, postRequest } from './host';
import { VirtualList } from './virtual-list';

/** Lists the contract's assertions. One at a time can be expanded to show its evidence. */
export function Contract({ assertions }: { assertions: AssertionRow[] }): VNode {
  const [expanded, setExpanded] = useState<string>();
  return (
    <Card
      name="contract"
      title={t('Contract')}
      note={assertions.length > 0 ? t('Open an assertion for its evidence') : undefined}
    >
      {assertions.length === 0 ? (
        <p class="empty">{t('The contract is not written yet.')}</p>
      ) : (
        <VirtualList
          label={t('Assertions')}
          items={assertions}
          keyOf={({ id }) => id}
          rowHeight={26}
          maxHeight={expanded ? 960 : 338}
        >
          {(assertion, tabIndex) => {
            const isOpen = assertion.id === expanded;
            const [tone, icon, status] = describeStatus(assertion.status);
            return (
              <>
                <button
                  class="row"
                  tabIndex={tabIndex}
                  title={assertion.title}
                  aria-expanded={isOpen}
                  onClick={() => setExpanded(isOpen ? undefined : assertion.id)}
                >
                  <Icon name={icon} tone={tone} />
                  <span class="visually-hidden">{status}: </span>
                  <span class="truncated">{assertion.title}</span>
                  {assertion.proof && (
                    <span class="faint figure" title={assertion.proof.text}>
                      {assertion.proof.kind}
                    </span>
                  )}
                  <span class="faint figure wide-only">{assertion.id}</span>
                  <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} tone="plain" />
                </button>
                {isOpen && <AssertionDetail assertion={assertion} status={status} />}
              </>
            );
          }}
        </VirtualList>
      )}
    </Card>
  );
}

function AssertionDetail({ assertion, status }: { assertion: AssertionRow; status: string }): VNode {
  const { id, description, proof, reason, check, evidence } = assertion;
  const [previews, setExhibits] = useState<EvidencePreview[]>([]);
  useEffect(() => {
    const stop = listen(
      (message) => message.type === 'evidence' && message.assertion === id && setExhibits(message.previews),
    );
    postRequest({ type: 'evidence', assertion: id });
    return stop;
  }, [id, evidence.join()]);
  return (
    <div class="expanded">
      <p class="prose">{description}</p>
      <p class="prose">
        <strong>{status}.</strong> {reason ?? t('Its evidence is gathered when its milestone is validated.')}
      </p>
      {proof && <p class="prose">{proof.text}</p>}
      {check && evidence.length === 0 && <pre>{check}</pre>}
      {previews.map(({ id: name, label, command, ending, output, screenshot }) => (
        <figure key={name}>
          <figcaption class="faint">
            {label && <strong>{label}: </strong>}
            {t('Evidence {0} {1}', name, ending)}
          </figcaption>
          {screenshot && <img src={screenshot} alt={t('The page as Acceptance saw it, in evidence {0}', name)} />}
          <pre tabIndex={0}>
            <b>{command}</b>
            {`\n${output ?? t('The stored output is gone.')}`}
          </pre>
        </figure>
      ))}
      {evidence.length > 0 && (
        <Link
          icon="go-to-file"
          title={t('Open in full')}
          onClick={() => postRequest({ type: 'open', what: 'assertion', id })}
        />
      )}
    </div>
  );
}

function describeStatus(status: AssertionRow['status']): [Tone, icon: string, words: string] {
  const statuses: Record<AssertionRow['status'], ReturnType<typeof describeStatus>> = {
    pending: ['plain', 'circle-large-outline', t('Pending')],
    passed: ['good', 'pass-filled', t('Passed')],
    failed: ['bad', 'error', t('Failed')],
    waived: ['plain', 'circle-slash', t('Waived')],
  };
  return statuses[status];
}
