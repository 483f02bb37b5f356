import * as v from 'valibot';
import { modelName, parameters } from './model.js';
import { createNumberListSchema, createStrictSchema, finite, probability } from './parse.js';

export const namedClock = { model: modelName, parameters };
export const generalClock = {
  initial: v.pipe(createNumberListSchema(probability), v.maxLength(64, 'must have at most 64 phases')),
  generator: v.array(createNumberListSchema(finite)),
};

export const isGeneralClock = (value: unknown) => typeof value === 'object' && value !== null && 'generator' in value;

export const clock = v.lazy((value) =>
  isGeneralClock(value) ? createStrictSchema(generalClock) : createStrictSchema(namedClock),
);
