import { type QuestionDialogs, showPatch } from '../../../hosts/cli/question-dialog';
import { outOfScopeChangesOf } from '../../../hosts/client/diffs';

export const SCOPE_DIALOGS: QuestionDialogs = {
  strays: {
    async show({ mission, provider }) {
      showPatch(await provider.patchToDisk(mission.id, outOfScopeChangesOf({ mission }), mission.place));
    },
  },
};
