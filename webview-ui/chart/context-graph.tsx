import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Answers } from '../../src/features/context/schema/events';
import type { ContextEvent, ContextSample, DashboardState, Tone } from '../../src/reports/dashboard/state';
import { Icon, TONE_ICONS } from '../controls';
import { count, time } from '../format';
import { type Mark, Track, type Viewport } from './track';

const HEIGHT = 72;
const MARK = 18;
const TONES = { right: 'good', uncertain: 'asks', wrong: 'bad' } as const;
const SEVERITY: Tone[] = ['plain', 'good', 'asks', 'bad'];

interface Props extends Pick<DashboardState, 'contextSamples' | 'contextEvents'> {
  context: DashboardState['progress']['context'];
  viewport: Viewport;
  selected: number | undefined;
  select: (id: number) => void;
}

/** Graphs Development's context size over time, with a mark for each compaction and the result of its check. */
export function ContextGraph({ contextSamples, contextEvents, context, viewport, selected, select }: Props): VNode {
  const peak = contextSamples.reduce((most, [, tokens]) => Math.max(most, tokens), 0);
  // Hide a limit that is far above the peak, since including it would flatten the graph.
  const showsLimit = peak > 0 && context.compactsOver < peak * 2.5;
  const top = Math.max(1, peak, showsLimit ? context.compactsOver : 0) * 1.05;
  const yOf = (tokens: number): number => Math.round(HEIGHT * (1 - tokens / top) * 10) / 10;
  const points = pointsOf(contextSamples, viewport).map(([x, tokens]) => [x, yOf(tokens)]);
  const line = points.join(' ');
  const marks = contextEvents.map((contextEvent, id): Mark => ({
    id,
    x: viewport.xOf(contextEvent.at) - MARK / 2,
    width: MARK,
    row: 0,
    severity: SEVERITY.indexOf(toneOf(contextEvent)),
  }));
  const describe = ({ id }: Mark): ReturnType<Parameters<typeof Track>[0]['describe']> => {
    const contextEvent = contextEvents[id] as ContextEvent;
    const grades = questionsOf(contextEvent.answers).map(({ name, grade }) => `${name}: ${gradeName(grade)}`);
    const content = (
      <Icon name={contextEvent.answers ? TONE_ICONS[toneOf(contextEvent)] : 'fold'} tone={toneOf(contextEvent)} />
    );
    return {
      className: 'context-event',
      label: [titleOf(contextEvent), time(contextEvent.at), ...grades].join(', '),
      content,
    };
  };
  const limit = yOf(context.compactsOver);
  return (
    <div class="context-graph">
      <Track
        label={t('Compactions')}
        {...{ marks, viewport, selected, select, describe }}
        press={select}
        minSpacing={MARK}
      />
      <svg
        width={viewport.width}
        height={HEIGHT}
        role="img"
        aria-label={t(
          "Development's context has {0} tokens, and had at most {1}. Its window is {2}.",
          count(context.tokens),
          count(peak),
          count(context.window),
        )}
      >
        {points.length > 0 && (
          <polygon points={`${points[0]?.[0]},${HEIGHT} ${line} ${points.at(-1)?.[0]},${HEIGHT}`} />
        )}
        <polyline points={line} />
        {showsLimit && <line x2={viewport.width} y1={limit} y2={limit} />}
        {showsLimit && (
          <text x={4} y={limit + (limit < 14 ? 12 : -4)}>
            {t('compacts over {0}', count(context.compactsOver))}
          </text>
        )}
      </svg>
    </div>
  );
}

export function ContextEventDetail({ contextEvent }: { contextEvent: ContextEvent }): VNode {
  const { at, before, after, answers } = contextEvent;
  return (
    <div class="detail">
      <h3>
        <Icon name="fold" tone="plain" />
        {titleOf(contextEvent)}
      </h3>
      <p class="faint">
        {time(at)} ·{' '}
        {after === undefined
          ? t('The three questions are still to come.')
          : t('{0} → {1} tokens', count(before), count(after))}
      </p>
      <ul>
        {questionsOf(answers).map(({ name, grade, answer, expected, why }) => (
          <li key={name}>
            <Icon name={TONE_ICONS[TONES[grade]]} tone={TONES[grade]} />
            <p class={grade === 'right' ? 'truncated' : 'prose'} title={answer}>
              {name}
              <span class="visually-hidden">, {gradeName(grade)}:</span> <span class="faint">{answer}</span>
              {grade !== 'right' && `\n${why}\n${t('Expected: {0}', expected)}`}
            </p>
          </li>
        ))}
      </ul>
    </div>
  );
}

/**
 * Returns the points of the graph's step line, relative to the viewport. Each pixel column rises to its highest sample,
 * then holds its last sample until the next column.
 */
function pointsOf(contextSamples: ContextSample[], { left, width, xOf }: Viewport): [x: number, tokens: number][] {
  const columns: { x: number; high: number; last: number }[] = [];
  for (const [at, tokens] of contextSamples) {
    const [x, column] = [Math.round(xOf(at) - left), columns.at(-1)];
    if (column && column.x > width) break;
    if (x < 0) columns.length = 0;
    if (x >= 0 && column?.x === x) Object.assign(column, { high: Math.max(column.high, tokens), last: tokens });
    else columns.push({ x, high: tokens, last: tokens });
  }
  return columns.flatMap(({ x, high, last }, index): [number, number][] => [
    [x, high],
    [x, last],
    [columns[index + 1]?.x ?? x + 2, last],
  ]);
}

function titleOf({ isCompaction }: ContextEvent): string {
  return isCompaction ? t('Compaction') : t('The three questions');
}

function questionsOf(answers: Answers | undefined): (Answers['fact'] & { name: string })[] {
  if (!answers) return [];
  return [
    { ...answers.criteria, name: t('Criteria') },
    { ...answers.next, name: t('Next') },
    { ...answers.fact, name: t('Fact') },
  ];
}

function toneOf({ answers }: ContextEvent): Tone {
  const tones: Tone[] = Object.values(answers ?? {}).map(({ grade }) => TONES[grade]);
  return SEVERITY.findLast((tone) => tones.includes(tone)) ?? 'plain';
}

function gradeName(grade: keyof typeof TONES): string {
  return { right: t('right'), uncertain: t('uncertain'), wrong: t('wrong') }[grade];
}
