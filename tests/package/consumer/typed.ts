import { CladenceError, compareModels, type ErrorCode, type Fit, fit, readTrees, type Tree } from 'cladence';
import { load } from 'cladence/sync';

const { trees } = await readTrees(new Blob(['(A:1,B:1);']), { burnin: 0.1, signal: undefined });
const api = await load();

export const first: Tree | undefined = trees[0];
export const promised: Promise<Fit> = fit(trees, { model: 'yule', onProgress: ({ done, total }) => done / total });
export const direct: Fit = api.fit(trees, { model: 'birth-death', sampling: { scheme: 'uniform', fraction: 0.5 } });
export const weights: number[] = (await compareModels(trees)).rows.map(({ weight }) => weight);
export const getErrorCode = (error: unknown): ErrorCode | null => (error instanceof CladenceError ? error.code : null);

// Each of these would pass if a type had decayed to `any`.
// @ts-expect-error
fit(trees, { model: 'yool' });
// @ts-expect-error
api.fit(trees, { model: 'yule', onProgress: 1 });
// @ts-expect-error
api.bootstrap(trees, direct, { seed: '1' });
// @ts-expect-error
api.summarize(trees);
// @ts-expect-error
first?.record;
