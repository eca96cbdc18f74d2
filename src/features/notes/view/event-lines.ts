import { AGENT_FOLDER } from '../../../core/agent-folder';
import { ROLE_NAMES } from '../../../core/conversation';
import { type EventLine, line } from '../../../core/event-line';
import type { Event } from '../../../core/events';
import { plural, type Translate } from '../../../lib/text';
import { NOTE_NAMES } from '../schema/state';

export function describeNoteEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'note_recorded': {
      const { role, kind, text, replaces = text } = event;
      const noted = t('Noted a {0}: {1}', t(NOTE_NAMES[kind]), text);
      return line(ROLE_NAMES[role], replaces === text ? noted : t('{0} (in place of: {1})', noted, replaces));
    }
    case 'note_ticked':
      return line(ROLE_NAMES[event.role], t('Ticked off: {0}', event.text));
    case 'note_dropped':
      return line(ROLE_NAMES[event.role], t('Dropped a {0}: {1}', t(NOTE_NAMES[event.kind]), event.text));
    case 'note_added':
      return line(
        'Owner',
        event.kind
          ? t('Added a {0} to NOTES.md: {1}', t(NOTE_NAMES[event.kind]), event.text)
          : t('Added to NOTES.md: {0}', event.text),
      );
    case 'note_struck':
      return line(
        'Owner',
        event.isDone ? t('Ticked off: {0}', event.text) : t('Deleted from NOTES.md: {0}', event.text),
      );
    case 'facts_kept':
      return event.added > 0
        ? line('Runner', t('Kept {0} in {1}', plural(event.added, 'fact', t), AGENT_FOLDER.facts))
        : undefined;
    case 'mission_rebuilt':
      if (event.editedFrom)
        return line(
          'Runner',
          t(
            'Rebuilt the mission from its files. Its contract was edited after it was approved, so only you can approve it',
          ),
          'asks',
        );
      return line('Runner', t('Rebuilt the mission from its files under .agent/. Earlier passes are unproven'));
    default:
      return undefined;
  }
}
