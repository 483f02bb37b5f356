// Published trees and reference answers lie outside the project. Tests that need them are skipped where they are absent.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const sharedDirectory = process.env.CLADENCE_SHARED ?? join(import.meta.dirname, '../../../shared');

export const hasShared = existsSync(join(sharedDirectory, 'reference'));
export const getSharedPath = (...parts) => join(sharedDirectory, ...parts);
export const readSharedData = (file) => readFileSync(getSharedPath('data', file));
export const readReferenceCases = (name) =>
  hasShared ? JSON.parse(readFileSync(getSharedPath('reference', `${name}.json`), 'utf8')) : [];
