import { type EventLine, line } from '../../../core/event-line';
import type { Event } from '../../../core/events';
import { english, someOf, type Translate } from '../../../lib/text';
import type { Backup } from '../schema/edits/state';
import { actorName } from '../view';

export function describeBackupEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'files_backed_up': {
      if (event.doubtful) return undefined;
      const paths = event.files.map(({ path }) => path);
      return line('Runner', t('Kept a backup of {0}', someOf(paths, 3, ', ', t)));
    }
    case 'backups_restored':
      return line('Owner', t('Restored {0} from a backup', someOf(event.paths, 3, ', ', t)));
    default:
      return undefined;
  }
}

export function describeBackup({ by, at, isNotable }: Backup, t = english): string {
  const time = `${at.slice(0, 19).replace('T', ' ')} UTC`;
  const when =
    by === 'owner'
      ? t('as it was before your command at {0}', time)
      : t('as it was before {0} changed it at {1}', actorName(by, t), time);
  return isNotable ? t('{0}, with work of yours that the file has lost', when) : when;
}
