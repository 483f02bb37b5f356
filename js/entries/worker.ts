import { withPerTreeJob } from '../functions/fitting/per-tree.js';
import { serveJobs } from '../runtime/worker.js';

serveJobs(self as unknown as Worker, withPerTreeJob);
