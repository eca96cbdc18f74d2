import type { Event, EventOf } from '../../../core/events';
import { type Mission, openConversation, openSlice } from '../../../core/mission';
import { DEVELOPMENT_TOPIC } from '../../context/schema/state';
import { repeats } from '../../notes/model/sameness';
import { entryOf } from '../schema/pitfall';
import { addLesson, lessonOfSlice, lessonOfValidation } from './lessons';

export function applyPitfalls(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'slice_started':
      mission.pitfalls.recentlyUsed = [];
      mission.pitfalls.lastCaution = undefined;
      return;
    case 'runner_started':
      if (mission.pitfalls.lastCaution) mission.pitfalls.lastCaution.mayBeReplayed = true;
      return;
    case 'model_replied':
      if (event.conversation === openConversation(mission, DEVELOPMENT_TOPIC)?.id) mission.pitfalls.recentlyUsed = [];
      return;
    case 'tool_called':
      if (event.role !== 'development' || !['read', 'write', 'edit', 'shell'].includes(event.tool)) return;
      return void mission.pitfalls.recentlyUsed.push({ isCommand: event.tool === 'shell', subject: event.subject });
    case 'handoff_refused':
    case 'files_changed':
      mission.pitfalls.hasUnfixedRefusal = event.type === 'handoff_refused';
      return;
    case 'slice_finished':
      return addLesson(mission, lessonOfSlice(mission));
    case 'validation_finished':
      return addLesson(mission, lessonOfValidation(mission));
    case 'note_recorded': {
      // Notes recorded before any runner started were carried over by a rebuild, so they are not new occurrences.
      if (event.kind !== 'pitfall' || !mission.runner) return;
      const last = mission.pitfalls.lastCaution;
      mission.pitfalls.lastCaution = { text: event.text, mayBeReplayed: false };
      if (last?.mayBeReplayed && last.text === event.text) return;
      const isCompacting = event.role === 'development' && mission.context.compaction !== undefined;
      const slice = isCompacting ? mission.slices.at(-1) : openSlice(mission);
      const sighting = { mission: mission.id, source: `N${event.seq}`, slice: slice?.id, evidence: [] };
      const isRetold = isCompacting || (event.replaces !== undefined && !repeats(event.text, event.replaces));
      const entry = entryOf({ caution: event.text });
      return void mission.pitfalls.unfiled.set(sighting.source, { entry, sighting, isRetold });
    }
    case 'lesson_learnt':
    case 'lesson_skipped':
      return endLesson(mission, event);
    case 'pitfall_filed':
      for (const lesson of mission.pitfalls.lessons) if (lesson.id === event.source) lesson.pitfall = event.pitfall;
      return void mission.pitfalls.unfiled.delete(event.source);
    case 'rules_pinned':
      mission.pitfalls.rules = event.rules;
      return;
    default:
  }
}

/** An unknown lesson id is not an error, because which failures produce lessons may change between versions. */
function endLesson(mission: Mission, event: EventOf<'lesson_learnt' | 'lesson_skipped'>): void {
  const lesson = mission.pitfalls.lessons.find(({ id }) => id === event.id);
  if (lesson) lesson.isDue = false;
  if (event.type === 'lesson_skipped') return;
  const { id: source, entry, check, repeats } = event;
  if (lesson) lesson.entry = entry;
  const evidence = lesson?.runs.map(({ id }) => id).slice(-3) ?? [];
  const sighting = { mission: mission.id, source, slice: lesson?.slice, evidence };
  mission.pitfalls.unfiled.set(source, { entry, check, repeats, sighting });
}
