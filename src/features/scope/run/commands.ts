import type { CommandHandlers } from '../../../engine/command-handlers';
import type { SCOPE_COMMANDS } from '../model/commands';
import { reportSave } from './owner-saves';
import { accept, allowWritten, changeScope, revert } from './scope-commands';
import { recordUnsavedWaits } from './unsaved-waits';

export const SCOPE_HANDLERS: CommandHandlers<typeof SCOPE_COMMANDS> = {
  change_scope: (session, { scope }) => changeScope(session, scope),
  allow: (session, { paths }) => allowWritten(session, paths),
  revert: (session, { paths }) => revert(session, paths),
  accept: (session, { evidence }) => accept(session, evidence),
  async report_save(session, { path }) {
    await reportSave(session, path);
    return { text: '' };
  },
  report_unsaved(session, { window, paths }) {
    session.authorship.reportUnsaved(window, paths);
    recordUnsavedWaits(session);
    return { text: '' };
  },
};
