import assert from 'node:assert/strict';
import { sources } from '../../../test/support/sources';
import { Event } from '../../core/events';

/** Too frequent or too technical for the log. `longhaul log --all` still shows them. */
const WITHOUT_LOG_LINE = `clock_set_back owner_command_finished work_queued conversation_opened tool_called
  evidence_recorded literal_paths_found files_changed files_churned file_seen branch_seen proof_decided guards_checked
  service_failed
  rewrite_finished model_called model_replied model_dropped model_wait_ended questions_asked tool_finished
  command_started watch_moved jobs_reported hooks_requested hook_started events_told lesson_learnt lesson_skipped
  rule_checked`;

/** Recorded only to be read in the log. */
const WITHOUT_REDUCER =
  'backups_restored images_refused services_started commits_pushed agent_joined agent_line_skipped experiment_started';

/** The types of event that no source file with such a path names. A reducer's switch cannot be exhaustive. */
function unnamedIn(paths) {
  const texts = sources(paths).map(({ text }) => text);
  const types = Event.options.map(({ shape }) => shape.type.value);
  return types.filter((type) => !texts.some((text) => text.includes(`'${type}'`))).sort();
}

describe('every type of event', () => {
  it("has a log line in its feature's view, or is listed as having none", () => {
    assert.deepEqual(unnamedIn(/\/view[/.]|^src\/core\/event-line\.ts/), WITHOUT_LOG_LINE.split(/\s+/).sort());
  });

  it("has a reducer in its feature's model, or is listed as having none", () => {
    const reducers = /\/model(?!\/questions)[/.]|^src\/(core|app)\/.*(fold|clock)\.ts/;
    assert.deepEqual(unnamedIn(reducers), WITHOUT_REDUCER.split(' ').sort());
  });
});
