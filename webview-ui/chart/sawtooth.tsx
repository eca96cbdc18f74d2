import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Answers } from '../../src/features/context/schema/events';
import type { Asking, Board, Reading, Tone } from '../../src/reports/dashboard/board';
import { Icon, TONE_ICONS } from '../controls';
import { count, time } from '../figures';
import { type Mark, Track, type Viewport } from './track';

const HEIGHT = 72;
const MARK = 18;
const TONES = { right: 'good', uncertain: 'asks', wrong: 'bad' } as const;
const GRAVITY: Tone[] = ['plain', 'good', 'asks', 'bad'];

interface Props extends Pick<Board, 'readings' | 'askings'> {
  context: Board['progress']['context'];
  viewport: Viewport;
  chosen: number | undefined;
  choose: (id: number) => void;
}

/** Development's context over time. Above it, each compaction is marked with how its three questions went. */
export function Sawtooth({ readings, askings, context, viewport, chosen, choose }: Props): VNode {
  const peak = readings.reduce((most, [, tokens]) => Math.max(most, tokens), 0);
  // A limit far above the line would flatten it.
  const showsLimit = peak > 0 && context.compactsOver < peak * 2.5;
  const top = Math.max(1, peak, showsLimit ? context.compactsOver : 0) * 1.05;
  const yOf = (tokens: number): number => Math.round(HEIGHT * (1 - tokens / top) * 10) / 10;
  const corners = cornersOf(readings, viewport).map(([x, tokens]) => [x, yOf(tokens)]);
  const line = corners.join(' ');
  const marks = askings.map((asking, id): Mark => ({
    id,
    x: viewport.xOf(asking.at) - MARK / 2,
    width: MARK,
    row: 0,
    gravity: GRAVITY.indexOf(toneOf(asking)),
  }));
  const describe = ({ id }: Mark): ReturnType<Parameters<typeof Track>[0]['describe']> => {
    const asking = askings[id] as Asking;
    const grades = questionsOf(asking.answers).map(({ name, grade }) => `${name}: ${gradeName(grade)}`);
    const content = <Icon name={asking.answers ? TONE_ICONS[toneOf(asking)] : 'fold'} tone={toneOf(asking)} />;
    return { look: 'asking', label: [titleOf(asking), time(asking.at), ...grades].join(', '), content };
  };
  const limit = yOf(context.compactsOver);
  return (
    <div class="sawtooth">
      <Track label={t('Compactions')} {...{ marks, viewport, chosen, choose, describe }} press={choose} grain={MARK} />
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
        {corners.length > 0 && (
          <polygon points={`${corners[0]?.[0]},${HEIGHT} ${line} ${corners.at(-1)?.[0]},${HEIGHT}`} />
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

export function AskingDetail({ asking }: { asking: Asking }): VNode {
  const { at, before, after, answers } = asking;
  return (
    <div class="detail">
      <h3>
        <Icon name="fold" tone="plain" />
        {titleOf(asking)}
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
            <p class={grade === 'right' ? 'cut' : 'prose'} title={answer}>
              {name}
              <span class="unseen">, {gradeName(grade)}:</span> <span class="faint">{answer}</span>
              {grade !== 'right' && `\n${why}\n${t('Expected: {0}', expected)}`}
            </p>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The line's corners, from the sight's left edge. Each pixel shows its highest size, and its last holds until the next. */
function cornersOf(readings: Reading[], { left, width, xOf }: Viewport): [x: number, tokens: number][] {
  const columns: { x: number; high: number; last: number }[] = [];
  for (const [at, tokens] of readings) {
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

function titleOf({ isCompaction }: Asking): string {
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

function toneOf({ answers }: Asking): Tone {
  const tones: Tone[] = Object.values(answers ?? {}).map(({ grade }) => TONES[grade]);
  return GRAVITY.findLast((tone) => tones.includes(tone)) ?? 'plain';
}

function gradeName(grade: keyof typeof TONES): string {
  return { right: t('right'), uncertain: t('uncertain'), wrong: t('wrong') }[grade];
}
