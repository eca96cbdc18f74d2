import { agentBehind } from '../../addons/acp/schema/agents';
import { Role, ROLE_NAMES } from '../../core/conversation';
import { type EventLine, line } from '../../core/event-line';
import type { Event, EventOf } from '../../core/events';
import type { Actor, Violation } from '../../core/evidence';
import { ANY_HOST, type KnownHost, ORIGIN } from '../../core/hosts';
import type { Mission } from '../../core/mission';
import { modelOf } from '../../core/models/role-models';
import { english, oneLine, someOf, type Translate } from '../../lib/text';
import { code, list } from '../../lib/write-markdown';
import { backupsOf } from './model/edits/backups';
import { describeAwaitedSaves } from './model/fence/policy';
import type { Backup } from './schema/edits/state';

export function describeScopeEvent(event: Event, t: Translate): EventLine | undefined {
  return describeFenceEvent(event, t) ?? describeBackupEvent(event, t) ?? describeJobEvent(event);
}

function describeFenceEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'scope_changed': {
      const { allow, forbid } = event.change;
      const said = [
        allow.length > 0 && t('Allowed {0}', allow.join(', ')),
        forbid.length > 0 && t('Forbade {0}', forbid.join(', ')),
      ];
      return line('Owner', said.filter(Boolean).join('. '));
    }
    case 'violation_recorded': {
      const { violation } = event;
      return line(
        'Runner',
        describeViolation(violation, t),
        violation.outcome === 'reverted' ? 'plain' : 'bad',
        violation.evidence,
      );
    }
    case 'changes_set_aside':
      return revertedLine(event, t);
    case 'change_accepted':
      return line('Owner', t('Put back {0}: {1}', event.evidence, someOf(event.paths, 3, ', ', t)));
    case 'exception_requested':
      return line('Development', t('Asks to change {0}: {1}', someOf(event.paths, 5, ', ', t), event.text), 'asks');
    case 'exception_refused':
      return line('Owner', t('Made no exception: {0}', event.text));
    case 'hosts_found': {
      // With --yes nobody reads the plan, so the timeline names what the repository's install has opened.
      const reached = event.hosts.filter(({ origin }) => origin === ORIGIN.install);
      return reached.length > 0 ? line('Runner', installWarning(reached, t)) : undefined;
    }
    case 'hosts_requested':
      return line('Development', t('Asks to reach {0}: {1}', event.hosts.join(', '), event.text), 'asks');
    case 'hosts_answered':
      return event.refusal === undefined
        ? line('Owner', t('Allowed commands to reach {0}', event.hosts.join(', ')))
        : line('Owner', t('Kept {0} closed: {1}', event.hosts.join(', '), event.refusal));
    case 'strays_found':
      return line(
        'Runner',
        t('Out-of-scope changes must be kept or reverted: {0}', someOf(event.paths, 5, ', ', t)),
        'asks',
      );
    case 'command_asked':
      return line(ROLE_NAMES[event.by], t('Asks to run: {0}', event.command), 'asks');
    case 'command_answered':
      if (event.unattended) return line('Runner', t('Allowed the command, as --yes does'));
      if (event.refusal !== undefined) return line('Owner', t('Refused the command: {0}', event.refusal));
      return line('Owner', event.always ? t('Allowed such commands from now on') : t('Allowed the command'));
    case 'command_refused':
      return line(
        'Runner',
        t('Refused to let {0} run: {1}', t(ROLE_NAMES[event.by]), oneLine(event.command, 200)),
        'bad',
      );
    case 'saves_awaited': {
      const text = describeAwaitedSaves(event.paths, t);
      return text === undefined ? undefined : line('Runner', text, 'asks');
    }
    case 'files_skipped': {
      const named = event.files.map(({ path, why }) => `${path} (${why})`);
      return line(
        'Runner',
        named.length > 0
          ? t('The snapshots leave out {0}', someOf(named, 3, ', ', t))
          : t('The snapshots hold every file again'),
      );
    }
    default:
      return undefined;
  }
}

export function describeViolation({ path, standing, by, outcome, patch }: Violation, t = english): string {
  const what = standing === 'outside' ? t('{0}, which is outside the scope', path) : t('{0}, which is forbidden', path);
  const who = actorName(by, t);
  const words = {
    refused: t('Refused to let {0} change {1}', who, what),
    undone: t('A command of {0} changed {1}; the change is undone', who, what),
    kept: t('While {0} worked, {1}, was changed; it must be allowed or reverted', who, what),
    reverted: t('{0}, is as it was again', what),
  }[outcome];
  return patch ? t('{0} (patch {1})', words, patch) : words;
}

function revertedLine({ by, paths, evidence }: EventOf<'changes_set_aside'>, t: Translate): EventLine {
  const files = someOf(paths, 3, ', ', t);
  if (by === 'owner')
    return line('Owner', t('Reverted the change to {0}, and kept it as the patch {1}', files, evidence));
  return line(
    'Runner',
    t('Reverted what {0} did to {1}, and kept it as the patch {2}', actorName(by, t), files, evidence),
    'bad',
  );
}

function actorName(by: Actor, t: Translate): string {
  return by === 'runner' ? t('the runner') : t(ROLE_NAMES[by]);
}

export function scopeList({ plan, fence: { grants } }: Mission): string {
  const { scope } = plan.goal;
  return list([
    `Allowed: ${scope.allow.map(code).join(', ') || 'all that is not forbidden'}`,
    `Forbidden: ${[...scope.forbid, '.git', '.agent'].map(code).join(', ')}`,
    ...(grants.length > 0 ? [`Exceptions: ${grants.map(code).join(', ')}`] : []),
  ]);
}

function describeBackupEvent(event: Event, t: Translate): EventLine | undefined {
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

const ENDINGS = { exited: 'have ended', stopped: 'were stopped', deadline: 'timed out' };

function describeJobEvent(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'command_interrupted':
      return line('Runner', `A command was interrupted: ${event.command}`);
    case 'job_started': {
      const who = event.by === 'runner' ? 'Runner' : ROLE_NAMES[event.by];
      return line(who, `Continues while job ${event.id} runs: ${oneLine(event.command, 200)}`);
    }
    case 'children_ended':
      return line('Runner', `The processes that ${event.id} left running ${ENDINGS[event.ending]}.`, 'plain', event.id);
    default:
      return undefined;
  }
}

/** Returns warnings about reverted changes, and about work of the owner's that an agent replaced. */
export function scopeCaveats(mission: Mission, t: Translate): string[] {
  const undone = [...mission.fence.reverted].map(([id, { paths }]) => `${id} (${someOf(paths, 3, ', ', t)})`);
  const replaced = backupsOf(mission).flatMap(({ id, path, isNotable }) => (isNotable ? `${id} (${path})` : []));
  return [
    ...(undone.length > 0
      ? [
          t(
            'Changes were undone and kept as patches: {0}. If one was yours, `longhaul accept ID` puts it back.',
            someOf(undone, 5, ', ', t),
          ),
        ]
      : []),
    ...(replaced.length > 0
      ? [
          t(
            'Agents replaced or removed work of yours, which is kept: {0}. `longhaul restore ID` brings it back.',
            someOf(replaced, 5, ', ', t),
          ),
        ]
      : []),
    ...(replaced.length > 5 ? [t('`longhaul backups` lists all of it.')] : []),
  ];
}

/** Says which hosts commands can reach and why, for the plan. It is empty with no sandbox. The text is not escaped. */
export function hostTerms(mission: Mission): string[] {
  const { runner, options, fence } = mission;
  if (!runner?.sandbox) return [];
  const flagged = (options.allowHosts ?? []).map((host) => ({ host, origin: 'flag' }));
  const all = [...flagged, ...fence.hosts];
  if (all.some(({ host }) => host === ANY_HOST)) return ['Any host, since you allowed "*"'];
  const reasons: Record<string, string> = {
    flag: 'you allowed it for this mission',
    [ORIGIN.setting]: 'your sandbox.yaml allows it',
    [ORIGIN.install]: 'the install reached it in the rehearsal',
    [ORIGIN.unapproved]:
      'an install command that Master may have written asks for it. Only your own approval allows it',
    [ORIGIN.answer]: 'you allowed it when asked',
  };
  return [
    'This machine (localhost)',
    ...all.map(({ host, origin }) => `${shortHost(host)}: ${reasons[origin] ?? `your ${origin} installs from it`}`),
    'The sources of your other package managers, and the download hosts that a source names',
    ...(options.agentHosts ?? []).map((host) => `${host}: you allowed it for the outside agent`),
    ...(isAgentOpen(mission)
      ? ['Any host, for the outside agent and its commands, unless you pass --agent-host in a terminal']
      : []),
  ];
}

/** Names what a plan opens that the owner did not choose, for the question about it. */
export function hostWarnings(mission: Mission, t = english): string[] {
  const learnt = mission.fence.hosts.filter(({ origin }) => origin === ORIGIN.install || origin === ORIGIN.unapproved);
  return [
    ...(isAgentOpen(mission) ? [t('The outside agent and its commands can reach any host.')] : []),
    ...(learnt.length > 0 ? [installWarning(learnt, t)] : []),
  ];
}

function installWarning(hosts: KnownHost[], t: Translate): string {
  const names = hosts.map(({ host }) => shortHost(host)).join(', ');
  return t('The install uses {0}. Commands will be able to send anything there.', names);
}

function isAgentOpen(mission: Mission): boolean {
  const hasAgent = Role.options.some((role) => agentBehind(modelOf(mission, role)));
  return !!mission.runner?.sandbox && hasAgent && !mission.options.agentHosts?.length;
}

function shortHost(host: string): string {
  return host.replace(/:443$/, '');
}
