import { getEventListeners } from 'node:events';
import * as cladence from 'cladence';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { api, matchError } from '../support/api.js';

const source = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips: 40, seed: 5 };
const { trees } = api.simulate({ ...source, count: 60 });
const [tree] = trees;
const [molecular] = api.simulateRates(tree, { model: 'independent', seed: 1 }).trees;
const fit = api.fit(tree, { model: 'birth-death' });
const models = ['yule', 'birth-death', 'yule-decay', 'protracted', 'weibull', 'coxian'];

/** Each with the total that its progress counts to. */
const batches = {
  simulate: [300, (library, control) => library.simulate({ ...source, count: 300, ...control })],
  bootstrap: [300, (library, control) => library.bootstrap(tree, fit, { replicates: 300, seed: 1, ...control })],
  testAdequacy: [300, (library, control) => library.testAdequacy(tree, fit, { replicates: 300, seed: 1, ...control })],
  corrTest: [300, (library, control) => library.corrTest(molecular, { replicates: 300, seed: 1, ...control })],
  compareModels: [models.length, (library, control) => library.compareModels(tree, { models, ...control })],
  forEachTree: [60, (library, control) => library.forEachTree(trees, 'fit', { model: 'birth-death', ...control })],
};

const startLongBatch = (control) => cladence.bootstrap(tree, fit, { replicates: 1e7, ...control });
const expectWorking = async () => expect(await cladence.fit(tree, { model: 'birth-death' })).toEqual(fit);

/** Collects the workers that start from now until the test ends. */
function watchWorkers() {
  const workers = [];
  const add = (worker) => workers.push(worker);
  process.on('worker', add);
  onTestFinished(() => process.off('worker', add));
  return workers;
}

const expectTerminated = (workers) =>
  vi.waitFor(() => expect(workers.filter(({ threadId }) => threadId > 0)).toEqual([]), { timeout: 600_000 });

afterEach(() => cladence.configure({ workers: undefined }));

describe.each([0, 1, 2, 4])('on %i workers, where 0 is the sync entry', (workers) => {
  const library = workers > 0 ? cladence : api;

  test('a batch gives the bits of the sync entry, and progress rises from 0 to its total', async () => {
    if (workers > 0) cladence.configure({ workers });
    for (const [name, [total, call]] of Object.entries(batches)) {
      const reports = [];
      expect(await call(library, { onProgress: (report) => reports.push(report) }), name).toEqual(call(api));
      const done = reports.map((report) => report.done);
      expect([done[0], done.at(-1)], name).toEqual([0, total]);
      expect(done.length).toBeGreaterThan(2);
      expect(done).toEqual([...new Set(done)].sort((a, b) => a - b));
      expect(new Set(reports.map((report) => report.total))).toEqual(new Set([total]));
    }
  });

  test("an abort rejects with the signal's reason, and ends the progress", async () => {
    if (workers > 0) cladence.configure({ workers });
    for (const [name, [, call]] of Object.entries(batches)) {
      const controller = new AbortController();
      const reason = { name };
      const onProgress = vi.fn(({ done }) => done > 0 && controller.abort(reason));
      await expect(async () => call(library, { signal: controller.signal, onProgress })).rejects.toBe(reason);
      await expect(async () => call(library, { signal: controller.signal })).rejects.toBe(reason);
      await expectWorking();
      expect(onProgress).toHaveBeenCalledTimes(2);
    }
  });
});

test('a single job reports once, and leaves no listener on its signal', async () => {
  const [onProgress, { signal }] = [vi.fn(), new AbortController()];
  await cladence.summarize(tree, { onProgress, signal });
  expect(onProgress.mock.calls).toEqual([[{ done: 1, total: 1 }]]);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('an abort stops a job in the middle of the core, and the queued call still runs', async () => {
  cladence.configure({ workers: 1 });
  const workers = watchWorkers();
  await expectWorking();
  const longFit = cladence.fit(tree, {
    model: 'coxian-extinction',
    extraStarts: 1e5,
    signal: AbortSignal.timeout(200),
  });
  const queued = expectWorking();
  await expect(longFit).rejects.toMatchObject({ name: 'TimeoutError' });
  await queued;
  await expectTerminated(workers.slice(0, 1));
});

test('a small call does not wait for a long batch', async () => {
  cladence.configure({ workers: 1 });
  const controller = new AbortController();
  const batch = startLongBatch({ signal: controller.signal });
  for (let call = 0; call < 5; ++call) await expectWorking();
  controller.abort('enough');
  await expect(batch).rejects.toBe('enough');
});

test('an error in onProgress rejects the call', async () => {
  const callbackError = new Error('callbackError');
  const onProgress = ({ done }) => {
    if (done > 0) throw callbackError;
  };
  await expect(startLongBatch({ onProgress })).rejects.toBe(callbackError);
  await expectWorking();
});

test('a worker that dies rejects its call, and is replaced', async () => {
  cladence.configure({ workers: 2 });
  const workers = watchWorkers();
  const onProgress = ({ done }) => done > 0 && workers[0].terminate();
  await expect(startLongBatch({ onProgress })).rejects.toEqual(matchError('worker-failed', /exited.*next call/));
  await expectWorking();
  await Promise.all(workers.map((worker) => worker.terminate()));
  await expectWorking();
});

test('shutdown rejects the pending calls and terminates the workers', async () => {
  const workers = watchWorkers();
  const batch = expect(startLongBatch()).rejects.toEqual(matchError('worker-failed', /shutdown/));
  await expectWorking();
  await cladence.shutdown();
  await batch;
  await expectTerminated(workers);
  await expectWorking();
});

test('a batch that is pending when configure is called keeps its workers', async () => {
  cladence.configure({ workers: 2 });
  const workers = watchWorkers();
  const [, call] = batches.bootstrap;
  const pending = call(cladence);
  cladence.configure({ workers: 1 });
  expect(await pending).toEqual(call(api));
  expect(workers).toHaveLength(2);
  await expectTerminated(workers);
});

test('a worker that exceeds a limit is terminated, to free its memory', async () => {
  const workers = watchWorkers();
  await expect(cladence.simulate({ ...source, tips: undefined, age: 1000 })).rejects.toEqual(matchError('limit'));
  expect(workers).toHaveLength(1);
  await expectTerminated(workers);
});

test('many workers log no warning', async () => {
  const warn = vi.spyOn(process, 'emitWarning');
  cladence.configure({ workers: 12 });
  expect((await cladence.simulate({ ...source, count: 12 })).trees).toHaveLength(12);
  expect(warn).not.toHaveBeenCalled();
});
