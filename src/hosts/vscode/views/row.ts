import { COMMAND } from '../../../core/editor-command-ids';
import type { Invocation } from '../ui/actions';
import type { Detail } from '../documents/detail';

/** One item of a tree view, as plain data. Its texts may come from a model, and `RowTree` sanitises them. */
export interface Row {
  /** Unique in its tree, and the same from one update to the next. */
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  look: Look;
  click?: Invocation;
  /** What the `viewItem` of a menu's `when` clause is matched against. */
  context?: string;
  children?: Row[];
  isFolded?: boolean;
}

/** The names of a codicon and of a theme colour. */
export interface Look {
  icon: string;
  colour?: string;
}

export const COLOUR = {
  good: 'testing.iconPassed',
  bad: 'testing.iconFailed',
  asks: 'list.warningForeground',
  link: 'textLink.foreground',
  faint: 'disabledForeground',
};

export function opensDetail(detail: Detail): Invocation {
  return { command: COMMAND.openDetail, args: [detail] };
}

export function opensPage(name: string): Row['click'] {
  return { command: COMMAND.openPage, args: [name] };
}
