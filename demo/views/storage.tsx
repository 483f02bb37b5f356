import {
  forgetAnalyses,
  maxStoredCount,
  openStoredAnalysis,
  resumeStorage,
  storageStatus,
  storedAnalyses,
} from '../analysis/saved/storage.js';
import { currentAnalysis, isEmpty } from '../analysis/store.js';
import { Card } from '../components/card.js';
import { formatCount, formatLocalTime } from '../format.js';

export function StorageWarning() {
  const status = storageStatus.value;
  if (status.state !== 'failed' || isEmpty(currentAnalysis.value)) return null;
  return (
    <p class="error" role="alert">
      {status.message} Your work will not survive a reload unless you <a href="#export">save the analysis</a>.
    </p>
  );
}

export function StorageStatus() {
  const { state } = storageStatus.value;
  const analysis = currentAnalysis.value;
  if (state === 'idle' || state === 'failed' || isEmpty(analysis)) return null;
  const isForgotten = state === 'forgotten';
  return (
    <p class="storage" data-state={state}>
      {isForgotten
        ? 'This analysis is not kept, and a reload will lose it.'
        : 'This analysis is kept in this browser, and survives a reload.'}{' '}
      <button type="button" class="small" onClick={isForgotten ? resumeStorage : () => forgetAnalyses([analysis.id])}>
        {isForgotten ? 'Keep it' : 'Forget it'}
      </button>
    </p>
  );
}

export function StoredAnalysesCard() {
  const records = storedAnalyses.value;
  if (records.length === 0) return null;
  const forgetAll = (
    <button type="button" class="small" onClick={() => forgetAnalyses(records.map(({ id }) => id))}>
      Forget all
    </button>
  );
  return (
    <Card title="Kept in this browser" actions={forgetAll}>
      <ul class="stored">
        {records.map((record) => (
          <li key={record.id}>
            <p>
              <strong>{record.name}</strong>{' '}
              <small>
                {formatCount(record.runCount, 'result')} · {formatLocalTime(record.savedAt)}
              </small>
            </p>
            {record.id === currentAnalysis.value.id ? (
              <span class="tag good">open now</span>
            ) : (
              <button
                type="button"
                class="small"
                aria-label={`Continue: ${record.name}`}
                onClick={() => openStoredAnalysis(record)}
              >
                Continue
              </button>
            )}
            <button
              type="button"
              class="small"
              aria-label={`Forget: ${record.name}`}
              onClick={() => forgetAnalyses([record.id])}
            >
              Forget
            </button>
          </li>
        ))}
      </ul>
      <small>
        The latest {maxStoredCount} are kept, and the browser may clear them. For a lasting copy, save the analysis from
        Export.
      </small>
    </Card>
  );
}
