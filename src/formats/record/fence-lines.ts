import { ROLE_NAMES } from '../../domain/conversation';
import type { Event, EventOf } from '../../domain/events';
import type { Actor, Violation } from '../../domain/evidence';
import { oneLine, someOf } from '../../domain/text';
import { type EventLine, line } from './line';

export function fence(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'scope_changed': {
      const said = (word: string, globs: string[]): string[] =>
        globs.length > 0 ? [`${word} ${globs.join(', ')}`] : [];
      return line(
        'Owner',
        [...said('Allowed', event.change.allow), ...said('Forbade', event.change.forbid)].join('. '),
      );
    }
    case 'violation_recorded': {
      const { violation } = event;
      return line(
        'Runner',
        describeViolation(violation),
        violation.outcome === 'reverted' ? 'plain' : 'bad',
        violation.evidence,
      );
    }
    case 'changes_set_aside':
      return setAsideLine(event);
    case 'change_accepted':
      return line('Owner', `Put back ${event.evidence}: ${someOf(event.paths, 3)}`);
    case 'exception_requested':
      return line('Development', `Asks to change ${someOf(event.paths, 5)}: ${event.text}`, 'asks');
    case 'exception_refused':
      return line('Owner', `Made no exception: ${event.text}`);
    case 'strays_found':
      return line('Runner', `Changes outside the scope hold the gate: ${someOf(event.paths, 5)}`, 'asks');
    case 'command_asked':
      return line(ROLE_NAMES[event.by], `Asks to run: ${event.command}`, 'asks');
    case 'command_answered':
      if (event.unattended) return line('Runner', 'Allowed the command, as --yes does');
      if (event.refusal !== undefined) return line('Owner', `Refused the command: ${event.refusal}`);
      return line('Owner', event.always ? 'Allowed such commands from now on' : 'Allowed the command');
    case 'command_refused':
      return line('Runner', `Refused to let ${ROLE_NAMES[event.by]} run: ${oneLine(event.command, 200)}`, 'bad');
    case 'files_skipped': {
      const named = event.files.map(({ path, why }) => `${path} (${why})`);
      return line(
        'Runner',
        named.length > 0 ? `The snapshots leave out ${someOf(named, 3)}` : 'The snapshots hold every file again',
      );
    }
    default:
      return undefined;
  }
}

export function describeViolation({ path, standing, by, outcome, patch }: Violation): string {
  const what = `${path}, which is ${standing === 'outside' ? 'outside the scope' : 'forbidden'}`;
  const words = {
    refused: `Refused to let ${actorName(by)} change ${what}`,
    undone: `A command of ${actorName(by)} changed ${what}; the change is undone`,
    kept: `While ${actorName(by)} worked, ${what}, was changed; it must be allowed or reverted`,
    reverted: `${what}, is as it was again`,
  }[outcome];
  return patch ? `${words} (patch ${patch})` : words;
}

function setAsideLine({ by, paths, evidence }: EventOf<'changes_set_aside'>): EventLine {
  const kept = `${someOf(paths, 3)}, and kept it as the patch ${evidence}`;
  if (by === 'owner') return line('Owner', `Reverted the change to ${kept}`);
  return line('Runner', `Undid what ${actorName(by)} did to ${kept}`, 'bad');
}

function actorName(by: Actor): string {
  return by === 'runner' ? 'the runner' : ROLE_NAMES[by];
}
