import type { CommandOf } from '../../../app/commands';
import { changeOptions } from '../../../engine/change-options';
import type { CommandHandler, CommandHandlers } from '../../../engine/command-handlers';
import { pushCommits } from '../../../features/delivery/run/push';
import type { THREADS_COMMANDS } from '../model/commands';
import { noticeOverlap, receive } from './arrivals';
import { merge } from './merge';
import { commitProof, push } from './publish';

export const THREADS_HANDLERS: CommandHandlers<typeof THREADS_COMMANDS> = {
  merge: (session, { branch }) => merge(session, branch),
  push: (session, { remote }) =>
    session.mission.threads.origin ? push(session, remote) : pushCommits(session, remote ?? 'origin'),
  deliver: receive,
  overlap: noticeOverlap,
  budget(session, { budget }) {
    changeOptions(session, budget);
    return { text: 'The new budget holds from the next step.' };
  },
};

/** Extends `commit`: unless another branch is named, a routed mission commits its proven tree to its own branch. */
export function withRoutedCommit(commit: CommandHandler<CommandOf<'commit'>>): CommandHandler<CommandOf<'commit'>> {
  return (session, command) => {
    const { origin } = session.mission.threads;
    const isOwnBranch = origin && [undefined, origin.branch].includes(command.branch);
    return isOwnBranch ? commitProof(session) : commit(session, command);
  };
}
