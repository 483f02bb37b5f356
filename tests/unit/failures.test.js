import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import * as cladence from 'cladence';
import { load } from 'cladence/sync';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { matchError, parseTree } from '../support/api.js';
import { listHopelessSimulations } from '../support/hopeless-simulations.js';
import { runProcess } from '../support/process.js';

const tree = parseTree('((A:1,B:1):1,C:2);');

/** Returns the result of `task(cladence, api, load)` in a new Node process, which must exit by itself and log nothing. */
async function runInNewProcess(task, ...flags) {
  const script = `import * as cladence from 'cladence';
    import { load } from 'cladence/sync';
    console.log(JSON.stringify(await (${task})(cladence, await load(), load)));`;
  const { stdout, ...exit } = await runProcess(process.execPath, [...flags, '--input-type=module', '-e', script]);
  expect(exit).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

const formatWasmMemoryFlag = (megabytes) => `--wasm-max-mem-pages=${16 * megabytes}`;

afterEach(() => cladence.configure({ wasmUrl: undefined, workerUrl: undefined }));

test('the pool keeps Node alive for a call, and not after it, however it ends', async () => {
  const outcomes = await runInNewProcess(async (library) => {
    const source = { model: 'yule', parameters: { lambda: 1 }, tips: 50, count: 100 };
    const getOutcome = (call) =>
      call.then(
        () => 'result',
        (error) => error.code,
      );
    const controller = new AbortController();
    const onProgress = ({ done }) => done > 0 && controller.abort({ code: 'abort' });
    return [
      await getOutcome(library.simulate({ ...source, signal: controller.signal, onProgress })),
      await getOutcome(library.readTrees('(A,B')),
      await getOutcome(library.simulate(source)),
    ];
  });
  expect(outcomes).toEqual(['abort', 'syntax', 'result']);
});

describe('a failed download of the wasm', () => {
  const wasm = readFileSync(new URL('../../dist/cladence.wasm', import.meta.url));
  const faults = {
    'a missing file': [(response) => response.writeHead(404).end(), /status 404/],
    'an HTML page instead': [(response) => response.end('<!doctype html>'), /magic/],
    'half of the file': [(response) => response.end(wasm.subarray(0, wasm.length / 2)), /WebAssembly/],
    'a lost connection': [(response) => response.destroy(), /fetch failed/],
  };

  test.each(Object.keys(faults))('by %s is named, and the next call tries again', async (name) => {
    let [respond, cause] = faults[name];
    const server = createServer((_, response) => respond(response)).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const wasmUrl = `http://127.0.0.1:${server.address().port}/core.wasm`;
    const failure = matchError('load-failed', new RegExp(`core.wasm.*${cause.source}.*wasmUrl`));
    cladence.configure({ wasmUrl });
    const calls = [cladence.summarize(tree), cladence.readTrees('(A,B);'), cladence.summarize(tree), load({ wasmUrl })];
    expect(await Promise.all(calls.map((call) => call.catch((error) => error)))).toEqual(calls.map(() => failure));
    respond = (response) => response.end(wasm);
    expect((await cladence.summarize(tree)).tips).toBe(3);
    expect((await load({ wasmUrl })).summarize(tree).tips).toBe(3);
  });
});

test('a worker script that is missing is named', async () => {
  cladence.configure({ workerUrl: new URL('absent-worker.js', import.meta.url) });
  await expect(cladence.summarize(tree)).rejects.toEqual(matchError('worker-failed', /absent-worker/));
  cladence.configure({ workerUrl: undefined });
  expect((await cladence.summarize(tree)).tips).toBe(3);
});

test('running out of memory is an error, and the next call works', async () => {
  const outcomes = await runInNewProcess(async (pooled, sync) => {
    const outcomes = [];
    for (const library of [pooled, sync]) {
      const simulate = async (tips) => library.simulate({ model: 'yule', parameters: { lambda: 1 }, tips });
      const { name, code, message } = await simulate(5e6).catch((error) => error);
      outcomes.push({ name, code, message, next: (await simulate(1e5)).trees[0].tipCount });
    }
    return outcomes;
  }, formatWasmMemoryFlag(64));
  const expected = {
    name: 'CladenceError',
    code: 'limit',
    message: expect.stringMatching(/^Out of memory/),
    next: 1e5,
  };
  expect(outcomes).toEqual([expected, expected]);
});

test.each([
  [new RangeError('Array buffer allocation failed'), matchError('limit', /^Out of memory/)],
  [new WebAssembly.RuntimeError('unreachable'), matchError('internal', /unreachable/)],
])("the engine's %s within the core becomes a CladenceError", async (error, failure) => {
  const api = await load();
  // The core copies its results out with slice.
  const slice = vi.spyOn(Float64Array.prototype, 'slice').mockThrowOnce(error);
  onTestFinished(() => slice.mockRestore());
  expect(() => api.branchingTimes(tree)).toThrow(failure);
  expect([...api.branchingTimes(tree)]).toEqual([2, 1]);
});

test('input past a limit is refused for that limit, in a fraction of the memory that it would fill', async () => {
  const { messages, peakMegabytes } = await runInNewProcess(
    async (library) => {
      const createStar = (nodes) => `(${','.repeat(nodes - 2)});`;
      const yule = { model: 'yule', parameters: { lambda: 1 } };
      const calls = [
        () => library.readTrees(createStar(20_000_001)),
        () => library.readTrees(new Blob(Array(10_001).fill(new Blob([createStar(10_000)])))),
        () => library.simulate({ ...yule, tips: 11e6 }),
        () => library.simulate({ ...yule, tips: 1000, count: 1e6 }),
        () => library.simulate({ ...yule, age: 100 }),
      ];
      const messages = [];
      for (const call of calls) messages.push(await call().catch(({ code, message }) => `${code}: ${message}`));
      return { messages, peakMegabytes: process.memoryUsage.rss() / 2 ** 20 };
    },
    formatWasmMemoryFlag(256),
    '--max-old-space-size=128',
  );
  const causes = ['20 million nodes', '100 million nodes', '10 million species', '100 million nodes', 'explodes'];
  expect(messages).toEqual(causes.map((cause) => expect.stringMatching(`^limit: .*${cause}`)));
  // The 100 million nodes alone would take 2,000.
  expect(peakMegabytes).toBeLessThan(700);
});

test('a hopeless forward simulation is refused within 128 MB', async () => {
  const cases = listHopelessSimulations(await load())
    .filter(([name]) =>
      /^(weibull|clocks|protracted full): (old|very old|too many|no compl|critical|explosion)/.test(name),
    )
    .map(([, options]) => options);
  const task = `async (library, api) => ${JSON.stringify(cases)}.map((options) => {
    try { api.simulate({ ...options, seed: 1 }); } catch (error) { return error.message; }
  })`;
  const messages = await runInNewProcess(task, formatWasmMemoryFlag(128));
  expect(cases.length).toBeGreaterThan(10);
  expect(messages).toEqual(cases.map(() => expect.stringMatching(/explodes|100 million nodes|almost never/)));
});

test('10,000 mixed calls need no more memory than the first 2,000', async () => {
  const growth = await runInNewProcess(async (library, api, load) => {
    const source = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips: 30, seed: 1 };
    const [tree] = api.simulate(source).trees;
    const [molecular] = api.simulateRates(tree, { model: 'independent', seed: 1 }).trees;
    const [text, fit] = [api.writeTrees(tree), api.fit(tree, { model: 'yule' })];
    const { signal } = new AbortController();
    const calls = [
      (entry) => entry.readTrees(text, { signal }),
      (entry) => entry.writeTrees(tree, { signal }),
      (entry) => entry.simulate({ ...source, count: 2, signal }),
      (entry) => entry.fit(tree, { model: 'birth-death' }),
      (entry) => entry.estimateBeta(tree),
      (entry) => entry.corrTest(molecular),
      (entry) => entry.dropTips(tree, ['t1']),
      (entry) => entry.bootstrap(tree, fit, { replicates: 2, seed: 1 }),
      (entry) => entry.forEachTree([tree, molecular], 'fit', { model: 'yule' }),
      (entry) => (async () => entry.fit(molecular, { model: 'yule' }))().catch(() => {}),
    ];
    // The core's heap starts with spare megabytes, so a leak shows in its high-water mark long before its size.
    let memory;
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...args) => {
      const instance = await instantiate(...args);
      memory = Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory);
      return instance;
    };
    const monitoredApi = await load();
    const measureAfter = async (callCount) => {
      for (let index = 0; index < callCount; ++index) {
        for (const entry of [monitoredApi, library]) await calls[index % calls.length](entry);
      }
      // Counts reachable objects, buffers among them. Byte counts would vary with the timing of the JIT compiler and of
      // the workers' garbage collection.
      const objectCount = process.getBuiltinModule('node:v8').queryObjects(Object, { format: 'count' });
      return [new Uint8Array(memory.buffer).findLastIndex(Boolean), objectCount];
    };
    const before = await measureAfter(2000);
    return (await measureAfter(10_000)).map((value, index) => value - before[index]);
  }, '--disable-warning=ExperimentalWarning');
  const [coreBytes, objectCount] = growth;
  // A leak in one kind of call would add 1,000 objects, or 1,000 blocks of at least 16 bytes.
  expect(coreBytes).toBeLessThan(8000);
  expect(objectCount).toBeLessThan(500);
});

test('10,000 errors in a row, of every layer, leave a worker working', async () => {
  const unrooted = parseTree('(A:1,B:2,(C:1,D:3):1);');
  const calls = [
    ['syntax', () => cladence.readTrees('((A,B);')],
    ['invalid-option', () => cladence.fit(tree, { model: 'none' })],
    ['unknown-tip', () => cladence.dropTips(tree, ['Z'])],
    ['unrooted', () => cladence.estimateBeta(unrooted)],
    ['too-few-tips', () => cladence.estimateBeta(tree)],
  ];
  const onWorker = vi.fn();
  await cladence.summarize(tree);
  process.on('worker', onWorker);
  onTestFinished(() => process.off('worker', onWorker));
  for (let count = 0; count < 10_000; ++count) {
    const [code, call] = calls[count % calls.length];
    expect(await call().catch((error) => error.code)).toBe(code);
  }
  expect((await cladence.fit(tree, { model: 'yule' })).parameters.lambda).toBeCloseTo(1 / 5, 6);
  expect(onWorker).not.toHaveBeenCalled();
});
