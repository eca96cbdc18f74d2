import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Draft, DraftBox } from '../src/reports/dashboard/state';
import { Button, TextArea } from './controls';
import { postRequest } from './host';

interface SendAction {
  title: string;
  icon?: string;
  send: (text: string) => void;
}

interface Props {
  box: DraftBox;
  draft: Draft;
  label: string;
  placeholder: string;
  /** The buttons that send the text. Ctrl+Enter triggers the first. */
  actions: SendAction[];
}

/** A text box with send buttons. The extension keeps the text as a draft until it is accepted, then clears the box. */
export function Composer({ box, draft, label, placeholder, actions }: Props): VNode {
  const [text, setText] = useState(draft.text);
  const isSent = useRef(false);
  const change = (typed: string): void => {
    isSent.current = false;
    setText(typed);
    postRequest({ type: 'draft', box, text: typed });
  };
  const seen = useRef(draft);
  if (seen.current.revision !== draft.revision) setText(draft.text);
  if (seen.current.sendCount !== draft.sendCount) isSent.current = false;
  seen.current = draft;
  const send = (action: SendAction | undefined): void => {
    if (isSent.current || (box === 'message' && !text.trim())) return;
    isSent.current = true;
    action?.send(text);
  };
  return (
    <div class="composer">
      <TextArea
        label={label}
        placeholder={placeholder}
        value={text}
        onChange={change}
        onSubmit={() => send(actions[0])}
      />
      <div class="buttons">
        {actions.map((action) => (
          <Button
            key={action.title}
            title={text.trim() ? action.title.replace(/…$/, '') : action.title}
            icon={action.icon}
            onClick={() => send(action)}
          />
        ))}
      </div>
    </div>
  );
}
