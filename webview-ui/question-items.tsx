import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { ItemView } from '../src/reports/dashboard/state';
import { Button } from './controls';
import { postRequest } from './host';

/** Lists the items of the open question, each with Development's reason, its diff and its own buttons. */
export function QuestionItems({ items }: { items: ItemView[] }): VNode {
  return (
    <ol class="question-items">
      {items.map(({ number, text, reason, diff, choices }) => (
        <li key={number} value={number}>
          <p class="prose">{text}</p>
          {reason && <p class="prose faint">{t('Development said: {0}', reason)}</p>}
          {diff && (
            <pre tabIndex={0}>
              {diff.split('\n').map((line, at) => (
                <span key={at} class={classOf(line)}>{`${line}\n`}</span>
              ))}
            </pre>
          )}
          <div class="buttons">
            {choices.map(({ key, title, icon }) => (
              <Button key={key} title={title} icon={icon} onClick={() => postRequest({ type: 'choose', key })} />
            ))}
          </div>
        </li>
      ))}
    </ol>
  );
}

function classOf(line: string): string | undefined {
  if (/^(--- |\+\+\+ |@@)/.test(line)) return 'faint';
  return line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : undefined;
}
