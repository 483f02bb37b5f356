// Renders the views' own cards into a detached element, and serializes it as one HTML file with no script.
import { type ComponentChild, render } from 'preact';
import { listDatasetWarnings } from '../../analysis/dataset.js';
import { formatRunTitle } from '../../analysis/runs.js';
import type { Analysis, Run, TreeAnalysis } from '../../analysis/types.js';
import { createBlob, splitText } from '../../blob.js';
import { Card, Facts, Warnings } from '../../components/card.js';
import { ReportContext } from '../../components/hooks.js';
import { createMethods, listReportedRuns } from '../../export/methods.js';
import { formatList } from '../../format.js';
import { Glossary } from '../../help/glossary.js';
import { yieldToEventLoop } from '../../scheduling.js';
import { MethodsText } from './methods-text.js';
import { reportSections } from './report-sections.js';

const pollIntervalMs = 40;

function Introduction({ analysis, title }: { analysis: Analysis; title: string }) {
  return (
    <>
      <h1>{title}</h1>
      <p class="quiet">
        Written by Cladence {cladenceVersion} on {new Date().toISOString().slice(0, 10)}. Results from Cladence{' '}
        {formatList(analysis.software)}.
      </p>
      {analysis.dataset && <Warnings warnings={listDatasetWarnings(analysis.dataset)} />}
    </>
  );
}

function Appendix({ analysis, termNames }: { analysis: Analysis; termNames: string[] }) {
  const seeds = [
    ...(analysis.dataset?.source.kind === 'simulation'
      ? [{ title: 'Source trees', options: analysis.dataset.source.options }]
      : []),
    ...(analysis.dataset?.edits ?? []).map(({ description, options }) => ({ title: `We ${description}`, options })),
    ...listReportedRuns(analysis).map((run) => ({ title: formatRunTitle(analysis, run), options: run.options })),
  ].flatMap(({ title, options }): [string, string][] => ('seed' in options ? [[title, String(options.seed)]] : []));
  return (
    <>
      <Card title="Methods">
        <MethodsText {...createMethods(analysis)} />
      </Card>
      {seeds.length > 0 && (
        <Card title="Seeds">
          <Facts facts={seeds} />
        </Card>
      )}
      {termNames.length > 0 && <Glossary title="Terms and warnings" names={termNames} />}
    </>
  );
}

/** The summary of the models leads the report. */
const isSummary = ({ call, inputs }: Run) =>
  call === 'compareModels' || inputs.some((input) => input.type === 'value' && input.value === 'compareModels');

/** Renders `content`, waits until none of it is busy, and returns its markup without the controls. */
async function renderStatic(content: ComponentChild, signal: AbortSignal): Promise<Element> {
  const container = document.createElement('div');
  try {
    render(<ReportContext.Provider value>{content}</ReportContext.Provider>, container);
    do {
      await new Promise((resolve) => setTimeout(resolve, pollIntervalMs));
      signal.throwIfAborted();
    } while (container.querySelector('[aria-busy=true]:not(button)'));
    const copy = container.cloneNode(true) as Element;
    for (const control of copy.querySelectorAll('.actions, button')) control.remove();
    for (const link of copy.querySelectorAll('a')) link.classList.toggle('screen-only', link.textContent === 'Explain');
    for (const details of copy.querySelectorAll('details')) details.open = true;
    for (const region of copy.querySelectorAll('section[aria-label]')) region.removeAttribute('aria-label');
    return copy;
  } finally {
    render(null, container);
  }
}

export async function createReport(analysis: Analysis, signal: AbortSignal): Promise<Blob> {
  const title = `Analysis of ${analysis.dataset?.source.name ?? 'simulated trees'}`;
  const runs = listReportedRuns(analysis).toSorted((a, b) => Number(isSummary(b)) - Number(isSummary(a)));
  const parts = [await renderStatic(<Introduction analysis={analysis} title={title} />, signal)];
  for (const run of runs) {
    for (const Section of reportSections.get(run.kind) ?? []) {
      parts.push(await renderStatic(<Section analysis={analysis as TreeAnalysis} run={run} />, signal));
    }
  }
  const links = parts.flatMap((part) => [...part.querySelectorAll('a.term')]);
  const termNames = [...new Set(links.map((link) => String(link.getAttribute('href')).replace('#glossary-', '')))];
  parts.push(await renderStatic(<Appendix analysis={analysis} termNames={termNames} />, signal));
  const { reportStyles } = await import('../../styles/report.js');
  await yieldToEventLoop();
  const html = [
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    Object.assign(document.createElement('title'), { textContent: title }).outerHTML,
    `<style>\n${reportStyles}</style>\n</head>\n<body>\n<main class="stack">`,
    ...parts.map(({ innerHTML }) => innerHTML),
    '</main>\n</body>\n</html>\n',
  ];
  return createBlob(splitText(html.join('\n')), 'text/html');
}
