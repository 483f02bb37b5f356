import { parentPort } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { withPerTreeJob } from '../functions/fitting/per-tree.js';
import { serveJobs } from '../runtime/worker.js';

if (parentPort) serveJobs(nodeEndpoint(parentPort), withPerTreeJob);
