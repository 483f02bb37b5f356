import * as v from 'valibot';

export const urlSchema = v.optional(v.union([v.string(), v.instance(URL)], 'must be a URL'));
