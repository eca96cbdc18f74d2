import '@vscode-elements/elements/dist/vscode-button/index.js';
import '@vscode-elements/elements/dist/vscode-textarea/index.js';
import type { VscodeTextarea } from '@vscode-elements/elements/dist/vscode-textarea/index.js';
import { type ComponentChildren, h, type VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Tone } from '../src/reports/dashboard/state';

export const TONE_ICONS: Record<Tone, string> = {
  plain: 'circle-small-filled',
  good: 'pass',
  bad: 'error',
  asks: 'question',
};

/** A decorative codicon, hidden from screen readers. `name` uses VS Code's syntax, so `sync~spin` rotates. */
export function Icon({ name, tone }: { name: string; tone?: Tone | 'busy' }): VNode {
  const [icon, modifier] = name.split('~');
  return <span class={`codicon codicon-${icon} ${modifier ?? ''} ${tone ?? ''}`} aria-hidden="true" />;
}

interface ButtonProps {
  title: string;
  icon?: string;
  onClick: () => void;
}

export function Button({ title, icon, isPrimary, onClick }: ButtonProps & { isPrimary?: boolean }): ComponentChildren {
  // Ignore the second click of a double click, which could land on the next question's button.
  const once = ({ detail }: MouseEvent): unknown => detail > 1 || onClick();
  return h('vscode-button', { secondary: !isPrimary, onClick: once }, icon && <Icon name={icon} />, title);
}

/** A button styled as a link, for actions that only change the view or open something. */
export function Link({ title, icon, onClick }: ButtonProps): VNode {
  return (
    <button class="link" onClick={onClick}>
      {icon && <Icon name={icon} />}
      {title}
    </button>
  );
}

export function IconButton({
  title,
  icon,
  onClick,
  isDisabled,
}: Required<ButtonProps> & { isDisabled: boolean }): VNode {
  return (
    <button
      class="icon-button"
      title={title}
      aria-label={title}
      aria-disabled={isDisabled}
      onClick={() => isDisabled || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}

interface TextAreaProps {
  label: string;
  placeholder: string;
  value: string;
  onChange: (text: string) => void;
  onSubmit: () => void;
}

export function TextArea({ onChange, onSubmit, ...props }: TextAreaProps): ComponentChildren {
  return h('vscode-textarea', {
    ...props,
    rows: 2,
    resize: 'vertical',
    onInput: (event: Event) => onChange((event.currentTarget as VscodeTextarea).value),
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
      event.preventDefault();
      onSubmit();
    },
  });
}

interface CardProps {
  name: string;
  title: string;
  note?: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A region of the page, which a screen reader can jump to. */
export function Card({ name, title, note, tools, children }: CardProps): VNode {
  const id = useId();
  return (
    <section class={`card ${name}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {note && <span class="faint">{note}</span>}
        <span class="tools">{tools}</span>
      </header>
      {children}
    </section>
  );
}
