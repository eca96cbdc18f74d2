import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Claim, Exhibit, Tone } from '../src/reports/dashboard/board';
import { Card, Icon, Link } from './controls';
import { ask, listen } from './host';
import { VirtualList } from './virtual-list';

/** The assertions. One at a time unfolds to its evidence. */
export function Contract({ claims }: { claims: Claim[] }): VNode {
  const [unfolded, setUnfolded] = useState<string>();
  return (
    <Card
      name="contract"
      title={t('Contract')}
      note={claims.length > 0 ? t('Open an assertion for its evidence') : undefined}
    >
      {claims.length === 0 ? (
        <p class="empty">{t('The contract is not written yet.')}</p>
      ) : (
        <VirtualList
          label={t('Assertions')}
          items={claims}
          keyOf={({ id }) => id}
          rowHeight={26}
          maxHeight={unfolded ? 960 : 338}
        >
          {(claim, tabIndex) => {
            const isOpen = claim.id === unfolded;
            const [tone, icon, status] = describeStatus(claim.status);
            return (
              <>
                <button
                  class="row"
                  tabIndex={tabIndex}
                  title={claim.title}
                  aria-expanded={isOpen}
                  onClick={() => setUnfolded(isOpen ? undefined : claim.id)}
                >
                  <Icon name={icon} tone={tone} />
                  <span class="unseen">{status}: </span>
                  <span class="cut">{claim.title}</span>
                  <span class="faint figure wide-only">{claim.id}</span>
                  <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} tone="plain" />
                </button>
                {isOpen && <Proof claim={claim} status={status} />}
              </>
            );
          }}
        </VirtualList>
      )}
    </Card>
  );
}

function Proof({ claim, status }: { claim: Claim; status: string }): VNode {
  const { id, description, reason, check, evidence } = claim;
  const [exhibits, setExhibits] = useState<Exhibit[]>([]);
  useEffect(() => {
    const stop = listen(
      (delivery) => delivery.type === 'evidence' && delivery.assertion === id && setExhibits(delivery.exhibits),
    );
    ask({ type: 'evidence', assertion: id });
    return stop;
  }, [id, evidence.join()]);
  return (
    <div class="unfolded">
      <p class="prose">{description}</p>
      <p class="prose">
        <strong>{status}.</strong> {reason ?? t('Its evidence is gathered when its milestone is validated.')}
      </p>
      {check && evidence.length === 0 && <pre>{check}</pre>}
      {exhibits.map(({ id: name, command, ending, output, screenshot }) => (
        <figure key={name}>
          <figcaption class="faint">{t('Evidence {0} {1}', name, ending)}</figcaption>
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
          onClick={() => ask({ type: 'open', what: 'assertion', id })}
        />
      )}
    </div>
  );
}

function describeStatus(status: Claim['status']): [Tone, icon: string, words: string] {
  const statuses: Record<Claim['status'], ReturnType<typeof describeStatus>> = {
    pending: ['plain', 'circle-large-outline', t('Pending')],
    passed: ['good', 'pass-filled', t('Passed')],
    failed: ['bad', 'error', t('Failed')],
    waived: ['plain', 'circle-slash', t('Waived')],
  };
  return statuses[status];
}
