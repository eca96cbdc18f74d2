import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Box, Draft } from '../src/reports/dashboard/board';
import { Button, TextArea } from './controls';
import { ask } from './host';

interface Way {
  title: string;
  icon?: string;
  send: (text: string) => void;
}

interface Props {
  box: Box;
  draft: Draft;
  label: string;
  placeholder: string;
  /** Ctrl+Enter takes the first. */
  ways: Way[];
}

/** A box for the owner's words. The host keeps them until they are taken, and then gives the box a new draft. */
export function Composer({ box, draft, label, placeholder, ways }: Props): VNode {
  const [text, setText] = useState(draft.text);
  const isSent = useRef(false);
  const change = (typed: string): void => {
    isSent.current = false;
    setText(typed);
    ask({ type: 'draft', box, text: typed });
  };
  const seen = useRef(draft);
  if (seen.current.rewrites !== draft.rewrites) setText(draft.text);
  if (seen.current.sendings !== draft.sendings) isSent.current = false;
  seen.current = draft;
  const send = (way: Way | undefined): void => {
    if (isSent.current || (box === 'message' && !text.trim())) return;
    isSent.current = true;
    way?.send(text);
  };
  return (
    <div class="composer">
      <TextArea label={label} placeholder={placeholder} value={text} onChange={change} onSubmit={() => send(ways[0])} />
      <div class="buttons">
        {ways.map((way) => (
          <Button
            key={way.title}
            title={text.trim() ? way.title.replace(/…$/, '') : way.title}
            icon={way.icon}
            onClick={() => send(way)}
          />
        ))}
      </div>
    </div>
  );
}
