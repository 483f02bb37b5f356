import { useState } from 'preact/hooks';
import { type JobControl, reportFailure, runJob } from '../../analysis/jobs.js';
import { sortRuns } from '../../analysis/kinds/index.js';
import { formatRunTitle, setReported } from '../../analysis/runs.js';
import { serializeAnalysis } from '../../analysis/saved/file.js';
import { isEmpty, takeSnapshot } from '../../analysis/store.js';
import type { Analysis } from '../../analysis/types.js';
import { Card, DownloadButton } from '../../components/card.js';
import { Choice } from '../../components/fields.js';
import { TreeDownloads } from '../../components/tree-downloads.js';
import { createFileStem, downloadBlob, downloadText } from '../../export/files.js';
import { createMethods } from '../../export/methods.js';
import { createScript, formatScriptBody } from '../../export/script.js';
import { MethodsText } from './methods-text.js';
import { createReport } from './report.js';

function CopyButton({ subject, getText }: { subject: string; getText(): string | Promise<string> }) {
  const [isCopied, setCopied] = useState(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(await getText());
      setCopied(true);
    } catch (error) {
      reportFailure('Copying', error);
    }
  };
  const label = isCopied ? 'Copied' : 'Copy';
  return (
    <button
      type="button"
      class="small"
      aria-label={`${label}: ${subject}`}
      onClick={copy}
      onBlur={() => setCopied(false)}
    >
      {label}
    </button>
  );
}

function startDownload(label: string, fileName: string, execute: (control: JobControl) => Promise<Blob>): void {
  runJob({ label, execute, commit: (file) => downloadBlob(fileName, file) });
}

const maxLineLength = 600;

/** A line may name thousands of tips. The downloaded script is complete. */
const truncateLines = (script: string) =>
  script
    .split('\n')
    .map((line) => (line.length > maxLineLength ? `${line.slice(0, maxLineLength)} … (shortened here only)` : line))
    .join('\n');

function ReportCard({ analysis, fileStem }: { analysis: Analysis; fileStem: string }) {
  const download = () =>
    startDownload('Writing the report', `${fileStem}-report.html`, ({ signal }) => createReport(analysis, signal));
  return (
    <Card title="Report">
      <p>One HTML file, which prints well, with the summary, tables, figures, methods, references and seeds.</p>
      {analysis.runs.length > 0 && (
        <fieldset>
          <legend>Results in the report and the methods</legend>
          {sortRuns(analysis.runs).map((run) => (
            <Choice
              key={run.id}
              type="checkbox"
              name="reported"
              label={formatRunTitle(analysis, run)}
              checked={run.reported}
              onChange={(checked) => setReported(run.id, checked)}
            />
          ))}
        </fieldset>
      )}
      <div class="actions">
        <button type="button" class="primary" onClick={download}>
          Download the report
        </button>
      </div>
    </Card>
  );
}

export function ExportView({ analysis }: { analysis: Analysis }) {
  if (isEmpty(analysis)) {
    return (
      <Card title="Nothing to export yet">
        <p>
          First <a href="#open">open a tree</a> or <a href="#simulate">simulate some</a>.
        </p>
      </Card>
    );
  }
  const { dataset } = analysis;
  const fileStem = createFileStem(dataset?.source.name.replace(/\..*$/, '') ?? 'simulation') || 'trees';
  const methods = createMethods(analysis);
  const methodsText = `${[methods.paragraph, ...methods.references].join('\n\n')}\n`;
  const save = () =>
    startDownload('Saving', `${fileStem}.cladence.json`, ({ signal }) => serializeAnalysis(takeSnapshot(), signal));
  const methodsActions = (
    <>
      <CopyButton subject="methods" getText={() => methodsText} />
      <DownloadButton format="Text" subject="methods" onClick={() => downloadText('methods.txt', methodsText)} />
    </>
  );
  const scriptActions = (
    <>
      <CopyButton subject="script" getText={async () => (await createScript(analysis)).text()} />
      <DownloadButton
        format="TypeScript"
        subject="script"
        onClick={() =>
          startDownload('Writing the script', 'analysis.mts', (control) => createScript(analysis, control))
        }
      />
    </>
  );
  return (
    <div class="stack">
      <div class="halves">
        <ReportCard analysis={analysis} fileStem={fileStem} />
        <div class="stack">
          <Card title="The whole analysis">
            <p>One file with the trees, edits, settings, seeds and results. Drop it on this page to carry on.</p>
            <div class="actions">
              <button type="button" class="primary" onClick={save}>
                Save the analysis
              </button>
            </div>
          </Card>
          {dataset && (
            <Card title="Trees, tables and figures">
              <p>
                The trees as analysed, after any edits. Only NEXUS keeps annotations. Each table and figure has its own
                CSV and SVG buttons.
              </p>
              <div class="actions">
                <TreeDownloads trees={dataset.trees} fileStem={`${fileStem}-analysed`} />
              </div>
            </Card>
          )}
        </div>
      </div>
      <Card title="Methods" actions={methodsActions}>
        <MethodsText {...methods} />
      </Card>
      <Card title="Script" actions={scriptActions}>
        <p class="quiet">
          Repeats every run in Node, with the same seeds. It needs only the package <code>cladence</code>
          {dataset && ': the copied or downloaded script also holds the trees'}.
        </p>
        <pre>{truncateLines(formatScriptBody(analysis))}</pre>
      </Card>
    </div>
  );
}
