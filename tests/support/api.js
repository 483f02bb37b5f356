import { load } from 'cladence/sync';
import { expect } from 'vitest';

export const api = await load();

export const parseTree = (text) => api.readTrees(text).trees[0];

export const matchError = (code, message = '') =>
  expect.objectContaining({ name: 'CladenceError', code, message: expect.stringMatching(message) });
