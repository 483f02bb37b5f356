// A plot of one estimate of many clades: a row for each, with its interval.
import type { CladeEstimate } from 'cladence';
import { render } from 'preact';
import { colors } from '../../charts/chart.js';
import { DownloadButton } from '../../components/card.js';
import { useIsReport, useWidth } from '../../components/hooks.js';
import { downloadSvg } from '../../export/files.js';
import { formatInteger, formatInterval, formatNumber, joinText } from '../../format.js';
import { createForestScale, type ForestScale } from './forest-scale.js';

export interface ForestRow extends CladeEstimate {
  name: string;
  open(): void;
}

interface PlotProps {
  /** Names the estimate. */
  label: string;
  rows: readonly ForestRow[];
  isLog: boolean;
}

const rowHeight = 17;
const characterWidth = 6.6;
const arrowLength = 8;
const margin = { top: 20, bottom: 42, right: 18 };
const fileWidth = 720;

function formatTick(value: number): string {
  const magnitude = Math.abs(value);
  return (magnitude !== 0 && (magnitude < 1e-4 || magnitude >= 1e6) ? value.toExponential() : String(value)).replaceAll(
    '-',
    '−',
  );
}

interface MarkProps extends CladeEstimate {
  scale: ForestScale;
  left: number;
  right: number;
}

/** An end that is off the axis gets an arrowhead, and an estimate that is off it a hollow dot. */
function IntervalMark({ estimate, interval, scale, left, right }: MarkProps) {
  const getX = (value: number) => left + (right - left) * Math.min(Math.max(scale.getFraction(value), 0), 1);
  const isOffAxis = (value: number) => !Number.isFinite(scale.getFraction(value));
  const drawArrow = (x: number, direction: number) => (
    <path
      class="open-end"
      d={`M${x + direction * (arrowLength + 3)},0l${-direction * arrowLength},-4v8z`}
      fill={colors.second}
    />
  );
  return (
    <>
      {interval && <path d={`M${getX(interval[0])},0H${getX(interval[1])}`} stroke={colors.fit} stroke-width="2" />}
      {interval && isOffAxis(interval[0]) && drawArrow(left, -1)}
      {interval && interval[1] === Infinity && drawArrow(right, 1)}
      {!Number.isNaN(estimate) && (
        <circle cx={getX(estimate)} r="3" fill={isOffAxis(estimate) ? 'none' : 'currentColor'} stroke="currentColor" />
      )}
    </>
  );
}

function ForestSvg({ label, rows, isLog, width }: PlotProps & { width: number }) {
  const longestName = rows.reduce((longest, { name }) => Math.max(longest, name.length), 0);
  const nameLength = Math.min(longestName, Math.floor((0.36 * width) / characterWidth));
  const nameEnd = nameLength * characterWidth + 8;
  const [left, right] = [nameEnd + arrowLength + 10, width - margin.right];
  const bottom = margin.top + rows.length * rowHeight;
  const height = bottom + margin.bottom;
  const scale = createForestScale(rows, isLog, Math.max((right - left) / 60, isLog ? 3 : 5));
  return (
    <svg
      {...{ width, height }}
      viewBox={`0 0 ${width} ${height}`}
      font-size="12"
      fill="currentColor"
      role="img"
      aria-label={`${label} of each clade, with 95% intervals`}
    >
      {rows.map((row, index) => (
        // biome-ignore lint/a11y/noStaticElementInteractions: the table has a button for each clade
        <g
          key={index}
          class="opens"
          transform={`translate(0,${margin.top + (index + 0.5) * rowHeight})`}
          onClick={row.open}
        >
          <title>
            {joinText([
              `${row.name}: ${formatNumber(row.estimate)}`,
              row.interval && `(${formatInterval(row.interval)})`,
            ])}
          </title>
          <rect
            y={-rowHeight / 2}
            width={width}
            height={rowHeight}
            fill={colors.faint}
            fill-opacity={index % 2 ? 0 : 0.08}
          />
          <text x={nameEnd} y="4" text-anchor="end">
            {row.name.length > nameLength ? `${row.name.slice(0, nameLength - 1).toWellFormed()}…` : row.name}
          </text>
          <IntervalMark estimate={row.estimate} interval={row.interval} {...{ scale, left, right }} />
        </g>
      ))}
      {scale.ticks.map((tick) => (
        <g
          key={tick}
          transform={`translate(${left + (right - left) * scale.getFraction(tick)},0)`}
          text-anchor="middle"
        >
          <path
            d={`M0,${margin.top - 3}V${bottom + 3}`}
            stroke="currentColor"
            stroke-opacity={tick === 0 ? 0.45 : 0.12}
          />
          <text y={margin.top - 8}>{formatTick(tick)}</text>
          <text y={bottom + 16}>{formatTick(tick)}</text>
        </g>
      ))}
      <text x={(left + right) / 2} y={bottom + 35} text-anchor="middle">
        {isLog ? `${label} (log scale)` : label}
      </text>
    </svg>
  );
}

/** The page shows the first `maxRowCount` rows, and the SVG file all of them. */
export function ForestPlot({ subject, maxRowCount, ...plot }: PlotProps & { subject: string; maxRowCount: number }) {
  const { label, rows, isLog } = plot;
  const [container, measuredWidth] = useWidth();
  const width = useIsReport() ? fileWidth : measuredWidth;
  const title = `${label} by clade`;
  const download = () => {
    const holder = document.createElement('div');
    render(<ForestSvg {...plot} width={fileWidth} />, holder);
    downloadSvg(`${title}, ${subject}`, holder.firstElementChild as SVGElement);
  };
  return (
    <figure class="forest-plot" aria-label={title} aria-busy={width === 0}>
      <div class="figure-title">
        <h3>{title}</h3>
        <div class="actions">
          <DownloadButton format="SVG" subject={title} onClick={download} />
        </div>
      </div>
      <div ref={container}>{width > 0 && <ForestSvg {...plot} rows={rows.slice(0, maxRowCount)} width={width} />}</div>
      <figcaption>
        Lines are 95% profile intervals. An arrowhead marks an open end{isLog && ', or an end at 0'}; a hollow dot is an
        estimate off the axis.
        {rows.length > maxRowCount &&
          ` The first ${maxRowCount} of ${formatInteger(rows.length)} clades, in the table’s order; the SVG has all.`}
      </figcaption>
    </figure>
  );
}
