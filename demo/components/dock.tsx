import type { Signal } from '@preact/signals';
import { failure, type Job, jobs, notice } from '../analysis/jobs.js';
import { formatPercent } from '../format.js';
import { ElapsedTime } from './elapsed-time.js';
import { formatError } from './messages.js';

function JobRow({ job }: { job: Job }) {
  const { done = 0, total = 0 } = job.progress.value ?? {};
  return (
    <div class="job">
      <span>{job.label}</span>
      {done > 0 ? <progress aria-label={job.label} value={done} max={total} /> : <progress aria-label={job.label} />}
      <span class="quiet" aria-hidden="true">
        {done > 0 && formatPercent(Math.floor((100 * done) / total) / 100)}
      </span>
      <ElapsedTime />
      <button type="button" class="small" aria-label={`Cancel: ${job.label}`} onClick={() => job.controller.abort()}>
        Cancel
      </button>
    </div>
  );
}

function DismissButton({ message }: { message: Signal<unknown> }) {
  const dismiss = () => {
    message.value = undefined;
  };
  return (
    <button type="button" class="small" onClick={dismiss}>
      Dismiss
    </button>
  );
}

/** Running jobs, the last failure and the last notice, visible from every view. */
export function Dock() {
  return (
    <aside class="dock" aria-label="Activity">
      <div role="alert">
        {failure.value && (
          <div class="failure">
            <p>
              <strong>{failure.value.label} failed.</strong> {formatError(failure.value.error)}
            </p>
            <DismissButton message={failure} />
          </div>
        )}
      </div>
      <div aria-live="polite">
        {notice.value && (
          <div class="notice">
            <p>{notice.value}</p>
            <DismissButton message={notice} />
          </div>
        )}
        {jobs.value.map((job) => (
          <JobRow key={job.key} job={job} />
        ))}
      </div>
    </aside>
  );
}
