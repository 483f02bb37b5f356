import { useEffect, useState } from 'preact/hooks';
import { reportFailure } from '../analysis/jobs.js';
import { type Chart, downloadChartData } from '../charts/chart.js';
import { enqueueChart } from '../charts/queue.js';
import { downloadSvg } from '../export/files.js';
import { DownloadButton } from './card.js';
import { ElapsedTime } from './elapsed-time.js';
import { type AsyncValue, useAsyncValue, useIsReport, useWidth } from './hooks.js';
import { formatError } from './messages.js';

interface FigureProps {
  title: string;
  /** A shorter title, where the card says the rest. */
  heading?: string;
  /** Completes the names of downloaded files, as with the title of a fit. */
  subject?: string | undefined;
  note?: string;
  createChart(): Chart | Promise<Chart>;
  /** What `createChart` reads. */
  dependencies: unknown[];
  small?: boolean;
}

export function Figure({ title, heading = title, subject, note, createChart, dependencies, small }: FigureProps) {
  const { value: chart, error: chartError } = useAsyncValue(createChart, dependencies);
  const [container, measuredWidth] = useWidth();
  const [drawn, setDrawn] = useState<AsyncValue<Chart>>({});
  const gridWidth = small ? 260 : 390;
  const reportWidth = container.current?.closest('.figures') ? gridWidth : 640;
  const width = useIsReport() ? reportWidth : measuredWidth;
  const height = small ? 190 : 300;
  useEffect(() => {
    const controller = new AbortController();
    if (!chart) container.current?.replaceChildren();
    else if (width) {
      enqueueChart(chart, { width, height, title }, controller.signal).then(
        (svg) => {
          if (!svg) return;
          container.current?.replaceChildren(svg);
          setDrawn({ value: chart });
        },
        (error) => setDrawn({ value: chart, error: formatError(error) }),
      );
    }
    return () => controller.abort();
  }, [chart, width, height, title, container]);
  const isDrawn = chart !== undefined && drawn.value === chart;
  const error = chartError ?? (isDrawn ? drawn.error : undefined);
  const fileTitle = subject ? `${title}, ${subject}` : title;
  const downloadFigure = (content: Chart) =>
    enqueueChart(content, { width: 640, height: 400, title: fileTitle }).then(
      (svg) => svg && downloadSvg(fileTitle, svg),
      (cause) => reportFailure(`Drawing “${title}”`, cause),
    );
  return (
    <figure class={small ? 'small' : undefined} aria-label={title} aria-busy={!isDrawn && !error}>
      <div class="figure-title">
        <h3>{heading}</h3>
        {!chart && !error && (
          <small class="computing">
            Computing… <ElapsedTime />
          </small>
        )}
        {chart && (
          <div class="actions">
            <DownloadButton format="SVG" subject={title} onClick={() => downloadFigure(chart)} />
            <DownloadButton format="CSV" subject={title} onClick={() => downloadChartData(fileTitle, chart)} />
          </div>
        )}
      </div>
      <div class="plot" ref={container} hidden={error !== undefined} />
      {(error ?? note) && <figcaption>{error ?? note}</figcaption>}
    </figure>
  );
}
